import type { Listings } from "../../rules/address/scopes.ts";

interface Stored {
  /** From a Retry-After, or a back-off of ours. */
  quietUntil: number;
  /** After the host's API has failed, or has said that its limit is near. */
  lookUpsRestUntil: number;
  isSetAside: boolean;
  /** On a registrable domain's gate. */
  listings: Listings;
  listingsVersion: number;
}

const BLANK: Stored = {
  quietUntil: 0,
  lookUpsRestUntil: 0,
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
  readonly #storage: DurableObjectStorage;
  #current: Stored;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    this.#current = { ...BLANK, ...storage.kv.get<Stored>(KEY) };
  }

  get current(): Readonly<Stored> {
    return this.#current;
  }

  /** When the last of the recorded pauses ends. */
  get lapsesAt(): number {
    return Math.max(this.#current.quietUntil, this.#current.lookUpsRestUntil);
  }

  change(changes: Partial<Stored>): void {
    this.#current = { ...this.#current, ...changes };
    this.#storage.kv.put(KEY, this.#current);
  }

  /** Even an empty database is billed until it is deleted. */
  async deleteIfBlank(): Promise<void> {
    const { isSetAside, listings } = this.#current;
    if (this.lapsesAt <= Date.now() && !isSetAside && listings.listed.length === 0) await this.#storage.deleteAll();
  }
}
