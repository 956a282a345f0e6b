import { spenderOf } from "../src/accounts/host-spending.ts";
import { type ErrandContext, enqueue, MESSAGE_LIMIT } from "../src/jobs.ts";
import { chunks } from "../src/platform/chunks.ts";
import type { Env } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import { waitAtMost } from "../src/probe/deadline.ts";
import { type Ask, type Caller, type Errand, Halted, type Report, type SiteRequest } from "../src/probe/gate.ts";
import { hostOf } from "../src/rules/address/address.ts";
import { findAddressFault, isOwnMachine } from "../src/rules/address/guard.ts";
import { isInScope } from "../src/rules/address/scopes.ts";
import { SECOND_MS } from "../src/rules/limits.ts";
import { type Outcome, refusal } from "../src/rules/verdict/answer.ts";
import { runErrand } from "../workers/jobs.ts";

/**
 * Errands wait in memory, in an isolate of 128 MB. Past this weight, about 10,000 ordinary links, a lane that already
 * has its minimum gets no more. D1 still holds them, and the sweep sends them again.
 */
const FULL_WEIGHT = 16_000_000;
const ERRAND_WEIGHT = 1500;
const LANE_MINIMUM = 100;

/** A queue message costs as much as a stored row, so reports are gathered for a while. */
const GATHER_MS = 3 * SECOND_MS;
const FULL_REPORT = 100;

type AskAt = (host: string, knock: SiteRequest, caller: Caller) => Promise<Outcome | null>;

/** Runs the errands that were handed to one gate, and sends on what they report. */
export class ErrandDesk {
  readonly #env: Env;
  readonly #askAt: AskAt;
  /** By lane: the keys of its running errands. */
  readonly #running = new Map<string, Set<string>>();
  readonly #shared = new Map<string, Promise<unknown>>();
  /** By lane and class: what its errands have between them. */
  readonly #belongings = new Map<string, Map<unknown, unknown>>();
  #weight = 0;
  #reports: Report[] = [];
  #listeners = 0;
  #onAnswer: () => void = () => {};
  #timer: ReturnType<typeof setTimeout> | null = null;

  constructor(env: Env, askAt: AskAt) {
    this.#env = env;
    this.#askAt = askAt;
  }

  get isIdle(): boolean {
    return this.#running.size === 0;
  }

  /** Resolves when the errand has ended, or at once when it is not taken. */
  async run(errand: Errand): Promise<void> {
    const { key, caller } = errand;
    const keys = this.#running.get(caller.lane) ?? new Set();
    const weight = ERRAND_WEIGHT + key.length + errand.url.length;
    if (keys.has(key) || (keys.size >= LANE_MINIMUM && this.#weight + weight > FULL_WEIGHT)) return;
    this.#running.set(caller.lane, keys.add(key));
    this.#weight += weight;
    try {
      await runErrand(errand, this.#contextFor(caller));
    } catch (error) {
      if (!(error instanceof Halted)) logError("errand-failed", error, { kind: errand.kind, lane: caller.lane });
    }
    this.#weight -= weight;
    keys.delete(key);
    if (keys.size > 0) return;
    this.#running.delete(caller.lane);
    this.#belongings.delete(caller.lane);
    if (this.#listeners === 0) await this.#send();
  }

  /** Takes the reports that are in at the first answer, or when `work` or the time ends, which spares them the queue. */
  async listen(ms: number, work: Promise<unknown>): Promise<Report[]> {
    this.#listeners++;
    const answered = new Promise<void>((resolve) => {
      this.#onAnswer = resolve;
    });
    // The wait lets the errand draw its conclusion from that answer.
    await waitAtMost(ms, Promise.race([work, answered.then(() => scheduler.wait(0))]));
    this.#listeners--;
    return this.#takeReports();
  }

  /** Tells D1 which lanes are only waiting their turn here, so that the sweep leaves them be. */
  async reportHolding(): Promise<void> {
    for (const lane of this.#running.keys()) this.#reports.push({ kind: "holding", lane });
    await this.#send();
  }

  #contextFor(caller: Caller): ErrandContext {
    const ownHosts = this.#env.OWN_HOSTS ?? [];
    const ask = async (knock: SiteRequest, since = caller.since): Promise<Outcome> => {
      const fault = findAddressFault(knock.url, ownHosts);
      if (fault) return refusal(fault);
      const host = hostOf(knock.url);
      const outcome = await this.#askAt(host, knock, { ...caller, since });
      if (outcome === null) throw new Halted();
      this.#onAnswer();
      if (outcome.kind !== "refusal" && !isInScope(host, caller.proven) && !isOwnMachine(knock.url, ownHosts)) {
        this.#report({ kind: "spent", account: spenderOf(caller), host });
      }
      return outcome;
    };
    return {
      env: this.#env,
      ask: ask as Ask,
      report: (report) => this.#report(report),
      once: (key, work) => this.#once(`${caller.lane} ${key}`, work),
      shared: (Kind) => this.#belongingOf(caller.lane, Kind),
    };
  }

  #belongingOf<Value>(lane: string, Kind: new () => Value): Value {
    const own = this.#belongings.get(lane) ?? new Map();
    if (!own.has(Kind)) this.#belongings.set(lane, own.set(Kind, new Kind()));
    return own.get(Kind);
  }

  #once<Value>(key: string, work: () => Promise<Value>): Promise<Value> {
    const run = this.#shared.get(key) ?? work().finally(() => this.#shared.delete(key));
    this.#shared.set(key, run);
    return run as Promise<Value>;
  }

  #report(report: Report): void {
    this.#reports.push(report);
    if (this.#reports.length >= FULL_REPORT) void this.#send();
    else this.#timer ??= setTimeout(() => void this.#send(), GATHER_MS);
  }

  #takeReports(): Report[] {
    if (this.#timer) clearTimeout(this.#timer);
    this.#timer = null;
    return this.#reports.splice(0);
  }

  /** What is lost here is still pending in D1, and the sweep sends it again. */
  async #send(): Promise<void> {
    await enqueue(this.#env.RESULTS, chunks(this.#takeReports(), MESSAGE_LIMIT)).catch((error: unknown) =>
      logError("reports-unsent", error),
    );
  }
}
