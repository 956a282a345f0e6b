import { domainToUnicode } from "node:url";
import { inArray, type SQL, sql } from "drizzle-orm";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { listOf } from "../../platform/sql.ts";
import { fromTyped, parseAddress } from "../../rules/address/address.ts";
import { links } from "./schema.ts";

/** Each deepens the query, and SQLite allows a depth of 100. */
const MOST_LETTERS_LOWERED = 20;

/** The links that have `text`, in any letter case, in their address, a redirect's, a label or a page's address. */
export function containing(db: ObjectDb, text: string): SQL {
  const wanted = text.toLowerCase();
  // SQLite's lower() knows only ASCII, so the text's other letters are lowered one by one.
  const letters = [...new Set(wanted.match(/(?![a-z])\p{Ll}/gu))].slice(0, MOST_LETTERS_LOWERED);
  const label = letters.reduce(
    (lowered, letter) => sql`replace(${lowered}, ${letter.toUpperCase()}, ${letter})`,
    sql`lower(value ->> 'label')`,
  );
  const spellings = spellingsOf(text);
  const inAddress = (address: SQL): SQL =>
    sql.join(
      spellings.map((spelling) => sql`instr(lower(${address}), ${spelling})`),
      sql` OR `,
    );
  return sql`(${inAddress(sql`${links.url}`)} OR ${inArray(links.host, listOf(findInternationalHosts(db, wanted)))}
    OR ${inAddress(sql`${links.result} ->> 'finalUrl'`)}
    OR EXISTS (SELECT 1 FROM json_each(${links.result}, '$.redirects') WHERE ${inAddress(sql`value ->> 'url'`)})
    OR EXISTS (SELECT 1 FROM json_each(${links.sources}) WHERE instr(${label}, ${wanted}) OR ${inAddress(sql`value ->> 'page'`)}))`;
}

/** An address is stored with its host in punycode and its path percent-encoded. */
function spellingsOf(text: string): string[] {
  const asAddress = /\P{ASCII}/u.test(text)
    ? parseAddress(fromTyped(text))?.href.replace(/^https?:\/\/|\/$/g, "")
    : undefined;
  return [...new Set([text, encodeURI(text), asAddress ?? text].map((spelling) => spelling.toLowerCase()))];
}

/** A part of an international name is no part of its punycode. */
function findInternationalHosts(db: ObjectDb, wanted: string): string[] {
  const rows = db.selectDistinct({ host: links.host }).from(links).where(sql`instr(${links.host}, 'xn--')`).all();
  return rows.map((row) => row.host).filter((host) => domainToUnicode(host).includes(wanted));
}
