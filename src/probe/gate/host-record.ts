import type { Listings } from "../../rules/address/scopes.ts";
import { POLITENESS } from "../../rules/limits.ts";

interface Stored {
  /** From a Retry-After, or a back-off of ours. */
  quietUntil: number;
  /** From a host's second request until it has been left alone for a while. */
  isBusy: boolean;
  isSetAside: boolean;
  /** On a registrable domain's gate. */
  listings: Listings;
  listingsVersion: number;
}

const BLANK: Stored = {
  quietUntil: 0,
  isBusy: false,
  isSetAside: false,
  listings: { listed: [], spared: [] },
  listingsVersion: 0,
};
const KEY = "notes";

/**
 * The little that a gate must not forget. Most gates never have anything to record, and so never write: a stored
 * row costs more than all else that a link needs, and doubles the time that a new gate takes.
 */
export class HostRecord {
  /** A gate that finds itself busy on starting was reset, and its last request may have only just left. */
  readonly restsUntil: number;
  readonly #storage: DurableObjectStorage;
  #current: Stored;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    this.#current = { ...BLANK, ...storage.kv.get<Stored>(KEY) };
    this.restsUntil = this.#current.isBusy ? Date.now() + POLITENESS.gapMs + 1 : 0;
  }

  get current(): Readonly<Stored> {
    return this.#current;
  }

  change(changes: Partial<Stored>): void {
    this.#current = { ...this.#current, ...changes };
    this.#storage.kv.put(KEY, this.#current);
  }

  /** Even an empty database is billed until it is deleted. */
  async deleteIfBlank(): Promise<void> {
    const { quietUntil, isBusy, isSetAside, listings } = this.#current;
    if (quietUntil <= Date.now() && !isBusy && !isSetAside && listings.listed.length === 0)
      await this.#storage.deleteAll();
  }
}
