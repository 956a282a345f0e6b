/** The bindings and settings of wrangler.toml. docs/operating.md explains each setting. */
export interface Env {
  DB: D1Database;
  CHECKS: DurableObjectNamespace;
  GATES: DurableObjectNamespace;
  MONITORS: DurableObjectNamespace;
  STOP_SWITCHES: DurableObjectNamespace;
  TASKS: DurableObjectNamespace;
  WORK: Queue;
  EMAIL: SendEmail;

  PUBLIC_URL: string;
  DNS_URL: string;
  SECOND_DNS_URL?: string;
  LOCATION_HINT?: DurableObjectLocationHint | "";
  WORKER_ZONE?: string;
  MAIL_FROM: string;
  OPERATOR_EMAIL: string;
  SIGNUP_URL: string;
  FREE_CHECKS_PER_DAY: number;
  SIGNUPS_PER_DAY?: number;
  ADMIN_TOKEN?: string;
  VISITOR_SECRET?: string;
  GITHUB_TOKEN?: string;

  /** Set by a local run: the loopback hosts that its user named, and the only binding that reaches them. */
  OWN_HOSTS?: string[];
  OWN_MACHINE?: Fetcher;
  /** Set by a command for its own run: its patterns, where its own server's site is published, and its patience. */
  OWN_FILTER?: Record<"exclude" | "include", (string | { source: string; flags: string })[]>;
  OWN_BASE_URL?: string;
  TIMEOUT_MS?: number;
  /** Set by a local run: when its predecessor in the state folder had ended, and with it all requests. */
  RUNNING_SINCE?: number;
}

/** The object of that name. Its class lives outside src/, so the caller names the interface that it implements. */
export function objectNamed<Methods>(
  namespace: DurableObjectNamespace,
  name: string,
  near?: Env["LOCATION_HINT"],
): Methods {
  return namespace.getByName(name, near ? { locationHint: near } : undefined) as Methods;
}

export function nameOf({ id }: DurableObjectState): string {
  if (id.name === undefined) throw new Error("An object must be reached by its name.");
  return id.name;
}
