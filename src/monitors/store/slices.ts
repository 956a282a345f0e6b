/** A stretch of a list. */
export interface Range {
  limit: number;
  /** The `next` of the slice before. */
  after?: string;
}

export interface Slice<Item> {
  items: Item[];
  /** Null at the end of the list. */
  next: string | null;
}

/** A search or filter that finds little stops here, with a `next` that goes on from there. */
export const MOST_ROWS_SEARCHED = 10_000;

type Position = (string | number)[];

/** `rows` holds one more than `limit` if another slice follows. */
export function toSlice<Row>(rows: Row[], limit: number, positionOf: (row: Row) => Position): Slice<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), next: last === undefined ? null : JSON.stringify(positionOf(last)) };
}

/** Anything but a position of the same shape as `start` means the start. */
export function positionIn<Shape extends Position>(after: string | undefined, start: [...Shape]): Shape {
  try {
    const position: Shape = JSON.parse(after ?? "");
    return start.every((part, index) => typeof part === typeof position[index]) ? position : start;
  } catch {
    return start;
  }
}
