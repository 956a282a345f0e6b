import type { Gate } from "../probe/gate.ts";

/** The bindings and settings of wrangler.toml. docs/operating.md explains each setting. */
export interface Env {
  DB: D1Database;
  GATES: DurableObjectNamespace;
  WORK: Queue;
  RESULTS: Queue;
  EMAIL: SendEmail;

  PUBLIC_URL: string;
  DNS_URL: string;
  MAIL_FROM: string;
  OPERATOR_EMAIL: string;
  SIGNUP_URL: string;
  FREE_CHECKS_PER_DAY: number;
  ADMIN_TOKEN?: string;
  VISITOR_SECRET?: string;

  /** Set by a local run: the loopback hosts that its user named, and the only binding that reaches them. */
  OWN_HOSTS?: string[];
  OWN_MACHINE?: Fetcher;
  /** Set by a local run: when its predecessor in the state folder had ended, and with it all queues and waiting lists. */
  RUNNING_SINCE?: number;
}

export function gateOf(env: Env, host: string): Gate {
  return env.GATES.getByName(host) as unknown as Gate;
}
