import { POLITENESS } from "../../rules/limits.ts";
import type { Reason } from "../../rules/verdict/reasons.ts";
import type { Result } from "../../rules/verdict/result.ts";

/** Links whose first result is held back. Beyond that, it stands. */
export const MOST_HELD = 20_000;
const PASSING: readonly Reason[] = ["timeout", "unavailable", "server-error", "checker-error"];

export type Results = Map<string, Result>;

/** An address that has failed, with its links' results. */
type Failure = [address: string, results: Results];

interface Work {
  /** Lets the links out to their hosts again. Their results come to `take`. */
  revisit(links: string[]): void;
  settle(address: string, results: Results): void;
}

/** One host's failures, from the first until their second try. */
interface Outage {
  failures: Failure[];
  timer: ReturnType<typeof setTimeout>;
  ended: PromiseWithResolvers<void>;
}

/**
 * Holds back the results that an outage would explain, and tries those links once more if the check is still running
 * by then. Two of a host's links go first, and the rest only if one of them has recovered.
 */
export class SecondTries {
  readonly #work: Work;
  readonly #outages = new Map<string, Outage>();
  /** By link: its first result. */
  readonly #held: Results = new Map();
  /** By link: who waits to hear whether it has recovered. */
  readonly #retried = new Map<string, (hasRecovered: boolean) => void>();

  constructor(work: Work) {
    this.#work = work;
  }

  isHeld(url: string): boolean {
    return this.#held.has(url);
  }

  /** Settles the results of a visit, now or later. */
  take(host: string, address: string, results: Results): void {
    const hasFailed = results.values().some(mayPass);
    if (hasFailed && this.#held.size + results.size <= MOST_HELD && !results.keys().some((url) => this.isHeld(url))) {
      for (const [url, result] of results) this.#held.set(url, result);
      this.#outageAt(host).failures.push([address, results]);
      return;
    }
    for (const url of results.keys()) this.#retried.get(url)?.(!hasFailed);
    this.#settle([address, results]);
  }

  /**
   * For when the check has nothing else to do. It waits only for a host whose failed links would have kept it running
   * anyway, had they been asked in turn. False when nothing was left.
   */
  async finish(): Promise<boolean> {
    const long = this.#outages
      .values()
      .filter(({ failures }) => failures.length * POLITENESS.gapMs >= POLITENESS.secondTryMs);
    const endings = long.map(({ ended }) => ended.promise).toArray();
    if (endings.length === 0) this.giveUp();
    await Promise.all(endings);
    return endings.length > 0;
  }

  /** Lets all first results stand. */
  giveUp(): void {
    for (const { timer, ended } of this.#outages.values()) {
      clearTimeout(timer);
      ended.resolve();
    }
    this.#outages.clear();
    for (const [url, result] of this.#held) this.#settle([url, new Map([[url, result]])]);
  }

  #outageAt(host: string): Outage {
    return this.#outages.getOrInsertComputed(host, () => ({
      failures: [],
      timer: setTimeout(() => this.#tryAgain(host), POLITENESS.secondTryMs),
      ended: Promise.withResolvers(),
    }));
  }

  #tryAgain(host: string): void {
    const { failures, ended } = this.#outageAt(host);
    this.#outages.delete(host);
    const rest = failures.splice(1, failures.length - 2);
    const linksOf = (some: Failure[]): string[] => some.flatMap(([, results]) => [...results.keys()]);
    const first = linksOf(failures);
    let unheard = first.length;
    const hear = (hasRecovered: boolean): void => {
      if (hasRecovered) this.#work.revisit(linksOf(rest.splice(0)));
      else if (--unheard === 0) for (const failure of rest) this.#settle(failure);
    };
    for (const url of first) this.#retried.set(url, hear);
    this.#work.revisit(first);
    ended.resolve();
  }

  #settle([address, results]: Failure): void {
    for (const url of results.keys()) {
      this.#held.delete(url);
      this.#retried.delete(url);
    }
    this.#work.settle(address, results);
  }
}

/** A link that we did not ask because its host wants peace stays unasked. */
function mayPass({ reason, status }: Result): boolean {
  return PASSING.includes(reason) || (reason === "rate-limited" && status !== null);
}
