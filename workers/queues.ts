import pLimit from "p-limit";
import { recordReports } from "../src/checks/record.ts";
import { enqueue, type Work } from "../src/jobs.ts";
import type { Env } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import type { Report } from "../src/probe/gate.ts";
import { abandonWork, runWork } from "./jobs.ts";

/** A message can start a hundred objects, and thousands at once would stall. */
const MESSAGES_AT_ONCE = 4;
/** Local workerd answers nobody while it starts hundreds of objects, so the first results get a moment to be read. */
const READING_PAUSE_MS = 150;

type Mortal = Work & { hasDiedBefore?: true };

/** Queues are told apart by the ends of their names, so that a second deployment can have names of its own. */
export async function consume(batch: MessageBatch, env: Env): Promise<void> {
  if (batch.queue.endsWith("-results")) return eachOrAll(batch as MessageBatch<Report[]>, env);
  const handle = batch.queue.endsWith("-dead-letters") ? reviveOrAbandon : runWork;
  const { queue, messages } = batch as MessageBatch<Work>;
  const first = messages.filter(({ body }) => body.goesFirst);
  await each({ queue, messages: first }, (body) => handle(body, env));
  if (first.length > 0) await scheduler.wait(READING_PAUSE_MS);
  await each({ queue, messages: messages.filter(({ body }) => !body.goesFirst) }, (body) => handle(body, env));
}

/** Results are written together. If that fails they go one by one, so that a bad message takes no other with it. */
async function eachOrAll(batch: MessageBatch<Report[]>, env: Env): Promise<void> {
  try {
    await recordReports(
      env,
      batch.messages.flatMap((message) => message.body),
    );
  } catch {
    await each(batch, (reports) => recordReports(env, reports));
  }
}

async function each<Body>(
  batch: Pick<MessageBatch<Body>, "queue" | "messages">,
  handle: (body: Body) => Promise<void>,
): Promise<void> {
  await pLimit(MESSAGES_AT_ONCE).map(batch.messages, async (message) => {
    try {
      await handle(message.body);
      message.ack();
    } catch (error) {
      logError("message-failed", error, { queue: batch.queue, attempt: message.attempts });
      message.retry({ delaySeconds: Math.min(60, 2 ** (message.attempts - 1)) });
    }
  });
}

/**
 * A dead letter may only have met an outage, so it gets a second life once D1 answers. Dead results need none:
 * their links are still pending, and the sweep sends them again.
 */
async function reviveOrAbandon(body: Mortal | Report[], env: Env): Promise<void> {
  if (Array.isArray(body)) return logError("dead-letter", "results were dropped");
  await env.DB.prepare("SELECT 1").run();
  if (!body.hasDiedBefore) return enqueue(env.WORK, [{ ...body, hasDiedBefore: true }]);
  logError("dead-letter", "a message was abandoned", { kind: body.kind });
  await abandonWork(body, env);
}
