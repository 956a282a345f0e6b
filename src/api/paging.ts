import { decodeBase64Url, encodeBase64Url } from "hono/utils/encode";
import { z } from "zod";
import { optionalParameter } from "./fields.ts";

export function limitParameter(most: number): z.ZodType<number> {
  return z.preprocess((value) => value || undefined, z.coerce.number().int().min(1).max(most).default(100));
}

/** An opaque cursor that holds the `position` of the last item on the page before. */
export function cursorParameter<Position>(position: z.ZodType<Position>): z.ZodType<Position | undefined> {
  const cursor = z.string().transform((text, context) => {
    try {
      return position.parse(JSON.parse(new TextDecoder().decode(decodeBase64Url(text))));
    } catch {
      context.addIssue("Pass the `next` of the page before, unchanged.");
      return z.NEVER;
    }
  });
  return optionalParameter(cursor).describe("The `next` of the page before.");
}

/** For a list in the order of a time, and then of an id or a URL. */
export const TimeCursor = cursorParameter(z.tuple([z.int(), z.string()]));

export const SliceCursor = cursorParameter(z.string());

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable().describe("Null on the last page.") });
}

export interface Page<Item> {
  items: Item[];
  /** The cursor of the page after. */
  next: string | null;
}

/** Asks `read` for one row more than `limit`, which shows whether another page follows. */
export async function readPage<Row, Position>(
  { limit, cursor }: { limit: number; cursor?: Position },
  read: (range: { limit: number; after?: Position }) => Promise<Row[]>,
  positionOf: (row: Row) => unknown,
): Promise<Page<Row>> {
  const rows = await read({ limit: limit + 1, after: cursor });
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), next: last === undefined ? null : toCursor(positionOf(last)) };
}

/** For a list that says by itself where it goes on, as an object's do. */
export function toPage<Item>({ items, next }: { items: Item[]; next: string | number | null }): Page<Item> {
  return { items, next: next === null ? null : toCursor(next) };
}

function toCursor(position: unknown): string {
  return encodeBase64Url(new TextEncoder().encode(JSON.stringify(position)).buffer);
}
