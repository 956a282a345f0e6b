import { type Column, or, type SQL, sql } from "drizzle-orm";
import { tryDecodeURI } from "hono/utils/url";
import { parseAddress } from "../../rules/address/address.ts";

/** SQLite folds the case of ASCII alone, so this is stored. */
export function toSearchText(url: string, words: string | null = null): string {
  return `${tryDecodeURI(url)}\n${words ?? ""}`.toLowerCase();
}

/** Whether one of the columns holds the text, or the punycode of the host name that it is. */
export function matchesSearch(search: string | undefined, ...columns: (Column | SQL)[]): SQL | undefined {
  const text = tryDecodeURI(search?.trim() ?? "").toLowerCase();
  if (text === "") return undefined;
  const host = parseAddress(text.includes("://") ? text : `http://${text}`)?.host;
  const needles = host?.includes("xn--") ? [text, text.replace(/(?<=^|:\/\/)[^/:]+(?=\/|:\d|$)/, host)] : [text];
  return or(...needles.flatMap((needle) => columns.map((column) => sql`instr(${column}, ${needle}) > 0`)));
}
