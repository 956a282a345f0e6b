/**
 * Queues that are served in rotation, so that a long one does not hold up a short one. A path such as
 * `[account, check]` nests them: accounts take turns, and so do the checks within an account's turns.
 */
export class Turns<Item> {
  readonly #items: Item[] = [];
  readonly #groups = new Map<string, Turns<Item>>();
  #lastServed: string | null = null;

  add([name, ...rest]: string[], item: Item, { first = false } = {}): void {
    if (name === undefined) return void (first ? this.#items.unshift(item) : this.#items.push(item));
    const group = this.#groups.get(name) ?? new Turns<Item>();
    this.#groups.set(name, group);
    group.add(rest, item, { first });
  }

  /** The first item of the next queue whose first item is ready. Stale items are dropped on the way. */
  take(isStale: (item: Item) => boolean = () => false, isReady: (item: Item) => boolean = () => true): Item | null {
    while (this.#items[0] !== undefined && isStale(this.#items[0])) this.#items.shift();
    if (this.#items[0] !== undefined && isReady(this.#items[0])) return this.#items.shift() ?? null;

    this.#rotate();
    for (const [name, group] of this.#groups) {
      const item = group.take(isStale, isReady);
      if (item !== null) {
        this.#lastServed = name;
        return item;
      }
      if (group.#items.length + group.#groups.size === 0) this.#groups.delete(name);
    }
    return null;
  }

  /** The group last served goes to the back only now, behind any that arrived during its turn. */
  #rotate(): void {
    const name = this.#lastServed;
    const group = name === null ? undefined : this.#groups.get(name);
    this.#lastServed = null;
    if (name === null || group === undefined) return;
    this.#groups.delete(name);
    this.#groups.set(name, group);
  }
}
