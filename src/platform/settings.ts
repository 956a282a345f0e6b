import { z } from "zod";
import type { Env } from "./env.ts";

const WebAddress = z.url({ protocol: /^https?$/ });
const Binding = z.custom((value) => value !== undefined);
// Unlike `z.email()`, this admits the `operator@localhost` of a local run.
const Mailbox = z.string().regex(z.regexes.html5Email);
const Unset = z.literal("").optional();
const REGION = /^(?:[we]nam|sam|[we]eur|apac(?:-[ns]e)?|oc|afr|me)$/;

const Settings = z.object({
  DB: Binding,
  GATES: Binding,
  WORK: Binding,
  CHECKS: Binding,
  STOP_SWITCHES: Binding,
  TASKS: Binding,
  EMAIL: Binding,
  PUBLIC_URL: WebAddress,
  DNS_URL: WebAddress,
  SECOND_DNS_URL: WebAddress.or(Unset),
  LOCATION_HINT: z.string().regex(REGION).or(Unset),
  WORKER_ZONE: z.hostname().or(Unset),
  MAIL_FROM: Mailbox,
  OPERATOR_EMAIL: Mailbox,
  FREE_CHECKS_PER_DAY: z.coerce.number().int().min(0),
  SIGNUPS_PER_DAY: z.coerce.number().int().min(0).optional(),
  VISITOR_SECRET: z.string().min(16),
});

/** The names of the settings and bindings that are missing or malformed. */
export function findFaultySettings(env: Env): string[] {
  return Settings.safeParse(env).error?.issues.map((issue) => String(issue.path[0])) ?? [];
}
