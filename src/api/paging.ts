import { decodeBase64Url, encodeBase64Url } from "hono/utils/encode";
import { z } from "zod";

/** A query parameter that is present but empty, as in `?cursor=`, counts as absent. */
export function optionalParameter<Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<z.ZodOptional<Schema>> {
  return z.preprocess((value) => (value === "" ? undefined : value), schema.optional());
}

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

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable().describe("Null on the last page.") });
}

/** Makes a page from a query for one row more than `limit`, which shows whether another page follows. */
export function toPage<Row>(
  rows: Row[],
  limit: number,
  positionOf: (row: Row) => unknown,
): { items: Row[]; next: string | null } {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const next =
    last === undefined ? null : encodeBase64Url(new TextEncoder().encode(JSON.stringify(positionOf(last))).buffer);
  return { items: rows.slice(0, limit), next };
}
