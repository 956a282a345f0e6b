/** Splits items into runs that fit a message or a query. An item above `size` travels alone. */
export function* chunks<T>(items: Iterable<T>, limit: { count: number; size: number }): Generator<T[]> {
  let chunk: T[] = [];
  let size = 0;
  for (const item of items) {
    const itemSize = new TextEncoder().encode(JSON.stringify(item)).length + 1;
    if (chunk.length === limit.count || (chunk.length > 0 && size + itemSize > limit.size)) {
      yield chunk;
      chunk = [];
      size = 0;
    }
    chunk.push(item);
    size += itemSize;
  }
  if (chunk.length > 0) yield chunk;
}
