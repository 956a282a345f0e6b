import pLimit from "p-limit";
import type { Admission } from "./pages.ts";

/** A sitemap brings thousands of pages at once, and D1 turns queries away when too many are queued. */
const ADMISSIONS_AT_ONCE = 4;

/**
 * Lets a crawl's pages wait for a place. A page is admitted long before its turn at the host, so a crawl that looks
 * full may yet get places back from the visits that are under way.
 */
export class Places {
  readonly #door = pLimit(ADMISSIONS_AT_ONCE);
  readonly #line = pLimit(1);
  #underWay = 0;
  #onLeave: () => void = () => {};

  /** Calls `visit` with the last word on a page's admission. */
  async enter<Value>(admit: () => Promise<Admission>, visit: (admission: Admission) => Promise<Value>): Promise<Value> {
    const arrival = await this.#whileUnderWay(async () => {
      const admission = await this.#door(admit);
      return admission === "max-pages" ? null : { value: await visit(admission) };
    });
    if (arrival) return arrival.value;
    // Wrapped, so that the line moves on while the visit lasts.
    const { visiting } = await this.#line(async () => {
      const admission = await this.#waitForPlace(admit);
      return { visiting: admission === "max-pages" ? visit(admission) : this.#whileUnderWay(() => visit(admission)) };
    });
    return visiting;
  }

  async #waitForPlace(admit: () => Promise<Admission>): Promise<Admission> {
    for (;;) {
      const isLastChance = this.#underWay === 0;
      const someoneLeft = new Promise<void>((resolve) => {
        this.#onLeave = resolve;
      });
      const admission = await admit();
      if (admission !== "max-pages" || isLastChance) return admission;
      await someoneLeft;
    }
  }

  async #whileUnderWay<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#underWay++;
    try {
      return await work();
    } finally {
      this.#underWay--;
      this.#onLeave();
    }
  }
}
