import { mentionMonitors } from "../src/monitors/mentions.ts";
import { tryHost } from "../src/monitors/set-aside.ts";
import { sendChallenge } from "../src/notices/webhooks/challenge.ts";
import { deliver } from "../src/notices/webhooks/deliver.ts";
import type { Task, TaskContext, Tasks } from "../src/probe/tasks.ts";
import { lookForProof } from "../src/proofs/guides.ts";
import { seekProof } from "../src/proofs/proofs.ts";

const RUNNERS: { [Type in keyof Tasks]: (input: Tasks[Type], context: TaskContext) => Promise<void> } = {
  "guided-proof": lookForProof,
  proof: seekProof,
  trial: tryHost,
  webhook: (input, context) => deliver(input, context, mentionMonitors),
  "webhook-challenge": sendChallenge,
};

export function runTask<Type extends keyof Tasks>({ type, input }: Task<Type>, context: TaskContext): Promise<void> {
  return RUNNERS[type](input, context);
}
