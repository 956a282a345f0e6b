import { chunks } from "./chunks.ts";
import type { Env } from "./env.ts";

/**
 * The body of each type of message. A folder adds its own types beside their handlers, and workers/queue.ts must
 * then name a handler for each. The queue retries nothing: whoever stores the work sends it again.
 */
// biome-ignore lint/suspicious/noEmptyInterface: other modules add to it
export interface Messages {}

export interface Message<Type extends keyof Messages = keyof Messages> {
  type: Type;
  body: Messages[Type];
}

/** Queues allow 128 KB a message and 256 KB a call. Half leaves room for what is wrapped around a chunk. */
export const MESSAGE_LIMIT = { count: 100, size: 60_000 };
const BATCH_LIMIT = { count: 100, size: 200_000 };

export async function enqueue<Type extends keyof Messages>(
  env: Env,
  type: Type,
  bodies: readonly Messages[Type][],
): Promise<void> {
  const messages = bodies.map((body): Message<Type> => ({ type, body }));
  for (const batch of chunks(messages, BATCH_LIMIT)) await env.WORK.sendBatch(batch.map((body) => ({ body })));
}
