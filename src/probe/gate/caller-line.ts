import type { Env } from "../../platform/env.ts";
import { logError } from "../../platform/log.ts";
import { SECOND_MS } from "../../rules/limits.ts";
import type { Outcome } from "../../rules/verdict/answer.ts";
import { type Caller, callerObjectOf, type Order, type Report } from "../gate.ts";
import type { Waiter } from "./waiting-list.ts";

/** A caller whose orders only wait their turn hears of that this often, so that it does not take them for lost. */
export const SIGN_OF_LIFE_MS = 8 * SECOND_MS;

interface Surroundings {
  env: Env;
  host: string;
  submit(waiter: Waiter): void;
}

/** A gate's dealings with one caller: it takes the orders, reports their outcomes, and takes more from each reply. */
export class CallerLine {
  readonly #around: Surroundings;
  readonly #open = new Set<string>();
  readonly #cancel = new AbortController();
  readonly #closed = Promise.withResolvers<void>();
  #caller: Caller;
  #unreported: Report = [];
  #reportsUnderWay = 0;
  #signOfLife: ReturnType<typeof setTimeout> | null = null;

  constructor(around: Surroundings, caller: Caller) {
    this.#around = around;
    this.#caller = caller;
  }

  /** Resolves when nothing is left to do or to report. */
  get closed(): Promise<void> {
    return this.#closed.promise;
  }

  get isClosed(): boolean {
    return this.#cancel.signal.aborted;
  }

  take(orders: Order[], caller = this.#caller): void {
    this.#caller = caller;
    this.#signOfLife ??= setTimeout(() => this.#report(), SIGN_OF_LIFE_MS);
    for (const { id, request, since } of orders) {
      if (this.#open.has(id)) continue;
      this.#open.add(id);
      const resolve = (outcome: Outcome): void => this.#finish(id, outcome);
      this.#around.submit({ request, caller, since, signal: this.#cancel.signal, resolve });
    }
  }

  close(): void {
    this.#stopTimer();
    this.#cancel.abort();
    this.#closed.resolve();
  }

  #finish(id: string, outcome: Outcome): void {
    // Outcomes that come together, as when a host does not exist, go in one report.
    if (this.#unreported.push([id, outcome]) === 1) queueMicrotask(() => this.#report());
  }

  /** A report that fails is not tried again: the caller misses its outcomes, and orders them anew. */
  async #report(): Promise<void> {
    const { env, host } = this.#around;
    const report = this.#unreported.splice(0);
    if (this.isClosed) return;
    this.#stopTimer();
    this.#reportsUnderWay++;
    const further = await callerObjectOf(env, this.#caller)
      .report(host, report)
      .catch((error: unknown): Order[] => {
        logError("report-failed", error, { host, caller: this.#caller.id });
        return [];
      });
    this.#reportsUnderWay--;
    for (const [id] of report) this.#open.delete(id);
    if (further === null || further.length + this.#open.size + this.#reportsUnderWay === 0) this.close();
    else if (!this.isClosed) this.take(further);
  }

  #stopTimer(): void {
    if (this.#signOfLife) clearTimeout(this.#signOfLife);
    this.#signOfLife = null;
  }
}
