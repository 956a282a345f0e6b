import { chunks } from "./platform/chunks.ts";
import type { Env } from "./platform/env.ts";
import type { Ask, Errand, Report } from "./probe/gate.ts";

/** What an errand has to work with, inside a gate. */
export interface ErrandContext {
  env: Env;
  ask: Ask;
  /** Sent on to D1 in bulk, a moment later. */
  report(report: Report): void;
  /** Errands in this gate that ask for the same key at the same time share one run of `work`. */
  once<Value>(key: string, work: () => Promise<Value>): Promise<Value>;
  /** The one `Kind` that a lane's errands in this gate have between them, for as long as any of them runs. */
  shared<Value>(Kind: new () => Value): Value;
}

/** A message on the work queue. */
export interface Work {
  kind: string;
  /** Handled before the other messages of its batch are begun, so that they cannot slow it. */
  goesFirst?: boolean;
}

/** A capability's work in the background. All of it can be repeated or lost, so each step is safe to run again. */
export interface Jobs {
  /** By an errand's kind. */
  errands?: Record<string, (errand: never, context: ErrandContext) => Promise<void>>;
  /** By a message's kind. */
  work?: Record<string, (message: never, env: Env) => Promise<void>>;
  /** By a message's kind: what to do with one that has failed time and again. Otherwise it is logged. */
  abandoned?: Record<string, (message: never, env: Env) => Promise<void>>;
  /** By name. Each runs every minute, and `now` is the minute that it was due. */
  cron?: Record<string, (env: Env, now: number) => Promise<void>>;
  /** Runs at least once after a check has left the state `running`. */
  afterCheck?: (env: Env, checkId: string) => Promise<void>;
}

export interface ErrandsWork extends Work {
  kind: "errands";
  errands: Errand[];
}

/** Queues allow 128 KB a message and 256 KB a call. Half leaves room for what is wrapped around a chunk. */
export const MESSAGE_LIMIT = { count: 100, size: 60_000 };
const BATCH_LIMIT = { count: 100, size: 200_000 };

export async function enqueue<Message>(
  queue: Queue,
  messages: Iterable<Message>,
  delaySecondsOf: (message: Message) => number = () => 0,
): Promise<void> {
  for (const batch of chunks(messages, BATCH_LIMIT)) {
    await queue.sendBatch(batch.map((body) => ({ body, delaySeconds: delaySecondsOf(body) })));
  }
}

/** Sends errands to their gates by way of the queue, so that no request starts within a visitor's own. */
export async function sendErrands<Kind extends Errand>(env: Env, errands: Kind[]): Promise<void> {
  const messages = [...chunks(errands, MESSAGE_LIMIT)].map((errands): ErrandsWork => ({ kind: "errands", errands }));
  await enqueue(env.WORK, messages);
}
