import { inArray } from "drizzle-orm";
import { chunks } from "../../platform/chunks.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { listOf, QUERY_LIMIT } from "../../platform/sql.ts";
import type { Input } from "../check.ts";
import { moreInputs } from "./schema.ts";

// A list can name one link thousands of times, each with an id, which is more than a row holds.

const INPUTS_A_ROW = { count: 1000, size: 200_000 };

/** Returns the inputs for the link's own row, and stores the rest. */
export function storeInputs(db: ObjectDb, url: string, inputs: Input[]): Input[] {
  if (inputs.length <= 1) return inputs;
  const [first = [], ...rest] = chunks(inputs, INPUTS_A_ROW);
  for (const [part, more] of rest.entries()) db.insert(moreInputs).values({ url, part, inputs: more }).run();
  return first;
}

/** Adds the inputs that the links' own rows had no room for. */
export function withAllInputs<Link extends { url: string; inputs: Input[] }>(db: ObjectDb, links: Link[]): Link[] {
  const urls = links.filter(({ inputs }) => inputs.length > 1).map(({ url }) => url);
  const rows = [...chunks(urls, QUERY_LIMIT)].flatMap((some) =>
    db
      .select()
      .from(moreInputs)
      .where(inArray(moreInputs.url, listOf(some)))
      .orderBy(moreInputs.part)
      .all(),
  );
  const more = Map.groupBy(rows, ({ url }) => url);
  return links.map((link) => ({ ...link, inputs: [link, ...(more.get(link.url) ?? [])].flatMap((row) => row.inputs) }));
}
