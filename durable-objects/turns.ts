/** Queues that are served in rotation, so that a long one does not hold up a short one. */
export class Turns<Item> {
  readonly #lanes = new Map<string, Item[]>();
  #lastServed: string | null = null;

  add(lane: string, item: Item, { first = false } = {}): void {
    const items = this.#lanes.get(lane) ?? [];
    this.#lanes.set(lane, items);
    if (first) items.unshift(item);
    else items.push(item);
  }

  /** The first item of the next lane whose first item is ready. Stale items are dropped on the way. */
  take(isStale: (item: Item) => boolean = () => false, isReady: (item: Item) => boolean = () => true): Item | null {
    this.#rotate();
    for (const [lane, items] of this.#lanes) {
      while (items[0] !== undefined && isStale(items[0])) items.shift();
      const [item] = items;
      if (item === undefined) this.#lanes.delete(lane);
      else if (isReady(item)) {
        this.#lastServed = lane;
        items.shift();
        return item;
      }
    }
    return null;
  }

  /** The lane last served goes to the back only now, behind any lane that arrived during its turn. */
  #rotate(): void {
    const lane = this.#lastServed;
    const items = lane === null ? undefined : this.#lanes.get(lane);
    this.#lastServed = null;
    if (lane === null || items === undefined) return;
    this.#lanes.delete(lane);
    this.#lanes.set(lane, items);
  }
}
