import pLimit from "p-limit";
import type { Env } from "../../platform/env.ts";
import { logError } from "../../platform/log.ts";
import { transact } from "../../platform/sql.ts";
import type { Dispatcher } from "../../probe/dispatcher.ts";
import { SECOND_MS } from "../../rules/limits.ts";
import type { Check } from "../check.ts";
import { prepareStatusRecords, type StatusRecord } from "../status-records.ts";
import { updateSummary } from "../summaries.ts";

/** A gate remembers its last answers for as long, so a check that comes meanwhile still need not ask again. */
const GATHER = { ms: 10 * SECOND_MS, records: 2000 };

/** Writes what a check shares to D1, in batches: its summary, its status records and its count of requests. */
export class Publisher {
  readonly #env: Env;
  readonly #dispatcher: Dispatcher;
  readonly #read: () => Check;
  readonly #inTurn = pLimit(1);
  readonly #records: StatusRecord[] = [];
  #timer: ReturnType<typeof setTimeout> | null = null;

  constructor(env: Env, dispatcher: Dispatcher, read: () => Check) {
    this.#env = env;
    this.#dispatcher = dispatcher;
    this.#read = read;
  }

  noteResult(record: StatusRecord | null): void {
    if (record && this.#records.push(record) === GATHER.records) void this.publish();
    else this.#timer ??= setTimeout(() => void this.publish(), GATHER.ms);
  }

  /** Says whether D1 has it. Status records that fail are dropped, since they only spare requests. */
  publish(): Promise<boolean> {
    if (this.#timer) clearTimeout(this.#timer);
    this.#timer = null;
    const check = this.#read();
    const records = this.#records.splice(0);
    return this.#inTurn(() => this.#write(check, records)).then(
      () => true,
      (error: unknown) => {
        logError("summary-unwritten", error, { check: check.id });
        return false;
      },
    );
  }

  async #write(check: Check, records: StatusRecord[]): Promise<void> {
    const { DB: db } = this.#env;
    const now = Date.now();
    const recording = await prepareStatusRecords(db, records, now);
    await this.#dispatcher.storeSpending((spending) =>
      transact(db, [...recording, ...spending, updateSummary(db, check, now)]),
    );
  }
}
