/** A host's addresses that wait for a later turn, each with its links. */
export class LaterTurns {
  readonly #links = new Map<string, string[]>();
  /** By turn, in the order in which they came. */
  readonly #turns = new Map<number, Set<string>>();

  get size(): number {
    return this.#links.size;
  }

  linksTo(address: string): string[] | undefined {
    return this.#links.get(address);
  }

  add(address: string, link: string, turn: number): void {
    this.#links.set(address, [link]);
    this.#turns.getOrInsert(turn, new Set()).add(address);
  }

  /** Takes some addresses of the earliest turn. */
  take(most: number): [address: string, links: string[]][] {
    const turn = Math.min(...this.#turns.keys());
    const addresses = this.#turns.get(turn) ?? new Set();
    const taken = addresses.values().take(most).toArray();
    if (taken.length === addresses.size) this.#turns.delete(turn);
    return taken.map((address) => {
      const links = this.#links.get(address) ?? [];
      addresses.delete(address);
      this.#links.delete(address);
      return [address, links];
    });
  }
}
