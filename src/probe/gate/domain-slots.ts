import { POLITENESS } from "../../rules/limits.ts";
import { waitAtMost } from "../deadline.ts";
import { Turns } from "./turns.ts";

/** A lease that is never released, because its gate was lost, ends when its request must have. */
const LONGEST_LEASE_MS = POLITENESS.headersTimeoutMs + POLITENESS.bodyTimeoutMs;

/**
 * A domain's ceiling: ten slots, each free again a second after its request was answered. However the network
 * delays them, no second of the sites' logs can then hold more than ten requests.
 */
export class DomainSlots {
  /** By lease: when its slot is free again. */
  readonly #taken = new Map<number, number>();
  readonly #turns = new Turns<(lease: number) => void>();
  #waiting = 0;
  #onRelease: () => void = () => {};

  take(turn: string[]): Promise<number> {
    return new Promise((grant) => {
      this.#turns.add(turn, grant);
      if (this.#waiting++ === 0) void this.#grantInTurn();
    });
  }

  release(lease: number): void {
    if (this.#taken.has(lease)) this.#taken.set(lease, Date.now() + POLITENESS.gapMs);
    this.#onRelease();
  }

  /** For a lease under which no request was made. */
  giveBack(lease: number): void {
    this.#taken.delete(lease);
    this.#onRelease();
  }

  async #grantInTurn(): Promise<void> {
    while (this.#waiting > 0) {
      const now = Date.now();
      for (const [lease, freeAt] of this.#taken) if (freeAt <= now) this.#taken.delete(lease);
      if (this.#taken.size >= POLITENESS.domainRequestsPerSecond) {
        const released = new Promise<void>((resolve) => {
          this.#onRelease = resolve;
        });
        await waitAtMost(Math.min(...this.#taken.values()) - now, released);
        continue;
      }
      // Random, so that a lease from before a restart releases nobody else's slot.
      const lease = Math.random();
      this.#taken.set(lease, now + LONGEST_LEASE_MS);
      this.#waiting--;
      this.#turns.take()?.(lease);
    }
  }
}
