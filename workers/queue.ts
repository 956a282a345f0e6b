import pLimit from "p-limit";
import { cancelSuspendedChecks, followUp, wakeCheck } from "../src/checks/end.ts";
import { pushListings } from "../src/do-not-crawl/push.ts";
import { sendDueMail } from "../src/mail/delivery.ts";
import { runNewlyProven } from "../src/monitors/after-proof.ts";
import { digestHooks } from "../src/monitors/mentions.ts";
import { monitorOwner } from "../src/monitors/owner.ts";
import { readmit } from "../src/monitors/set-aside.ts";
import { sendDigest } from "../src/notices/digests/digests.ts";
import type { Env } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import type { Message, Messages } from "../src/platform/queue.ts";
import { handOver } from "../src/probe/link-batch.ts";
import { handOverTasks } from "../src/probe/tasks.ts";
import { AFTER_CHECK } from "./checks.ts";

/** A message can start a hundred objects. */
const MESSAGES_AT_ONCE = 6;

const HANDLERS: { [Type in keyof Messages]: (env: Env, body: Messages[Type]) => Promise<void> } = {
  "cancel-suspended": cancelSuspendedChecks,
  "check-ended": (env, { checkId }) => followUp(env, checkId, AFTER_CHECK),
  digest: (env, body) => sendDigest(body, env, digestHooks),
  "link-batch": handOver,
  mail: (env) => sendDueMail(env),
  monitor: (env, { monitorId }) => monitorOwner(env, monitorId).advance(),
  proven: (env, { accountId }) => runNewlyProven(env, accountId),
  "push-listings": (env, body) => pushListings(body, env),
  "readmit-host": readmit,
  tasks: handOverTasks,
  "wake-check": wakeCheck,
};

/** A message that fails is logged and let go. Its work is still on record, and its owner sends it again. */
export async function consume({ messages }: MessageBatch<Message>, env: Env): Promise<void> {
  await pLimit(MESSAGES_AT_ONCE).map(messages, ({ body: message }) =>
    handle(env, message).catch((error: unknown) => logError("message-failed", error, { type: message.type })),
  );
}

async function handle<Type extends keyof Messages>(env: Env, { type, body }: Message<Type>): Promise<void> {
  // Another release may have sent it.
  if (Object.hasOwn(HANDLERS, type)) await HANDLERS[type](env, body);
}
