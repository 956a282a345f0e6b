import { tellWebhooksAtOnce } from "../notices/webhooks/deliver.ts";
import type { Env } from "../platform/env.ts";
import { type Check, viewCheck } from "./check.ts";

/** Only webhooks hear of checks, and only of a customer's own. */
export async function tellOfFinishedCheck(env: Env, check: Check): Promise<void> {
  const { id, accountId, terms } = check;
  if (accountId === null || terms.monitorId !== undefined) return;
  const data = { check: viewCheck(check, Date.now()) };
  await tellWebhooksAtOnce(env, { key: `check.finished ${id}`, accountId, type: "check.finished", data });
}
