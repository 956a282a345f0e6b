/** Everything that is kept for a person or a team, as JSON. It is read only as fast as it is taken. */

import { requireAccount } from "../accounts/accounts.ts";
import { listKeys } from "../accounts/keys.ts";
import { viewCheck } from "../checks/check.ts";
import { eachLink } from "../checks/read.ts";
import { listChecks } from "../checks/summaries.ts";
import { timestamp } from "../contract/checks.ts";
import { MONITOR_LIMITS } from "../contract/monitors.ts";
import { listMonitors, type Monitor, viewMonitor } from "../monitors/monitor.ts";
import { monitorOwner } from "../monitors/owner.ts";
import type { Range, Slice } from "../monitors/store/slices.ts";
import { listTrends } from "../monitors/trend.ts";
import { listRecipients } from "../notices/digests/recipients.ts";
import { listWebhooks } from "../notices/webhooks/webhooks.ts";
import { toDownload } from "../platform/download.ts";
import type { Env } from "../platform/env.ts";
import { listSites, viewSite } from "../proofs/sites.ts";
import { listPatterns, PATTERNS_AN_ACCOUNT } from "../repairs/patterns.ts";
import { listInvitationsFrom } from "./invitations.ts";
import { listMembers, listTeams } from "./members.ts";
import { listSessions } from "./sessions.ts";
import type { User } from "./users.ts";

const ROWS_A_CALL = 500;
const AS_JSON = { mediaType: "application/json", name: "doorknock.json" };

export function exportTeam(env: Env, accountId: string): Response {
  return toDownload(writeJson(describeTeam(env, accountId)), AS_JSON);
}

/** A team's data is its owners' to take. Of other teams there is only the membership. */
export async function exportUser(env: Env, { id, email }: User): Promise<Response> {
  const [teams, sessions] = await Promise.all([listTeams(env.DB, id), listSessions(env.DB, id)]);
  const user = {
    email,
    sessions: sessions.map(({ device, createdAt, seenAt }) => ({
      device,
      createdAt: timestamp(createdAt),
      lastUsedAt: timestamp(seenAt),
    })),
    memberships: teams.map(({ name, role }) => ({ team: name, role })),
    ownTeams: each(
      teams.filter(({ role }) => role === "owner"),
      (team) => describeTeam(env, team.id),
    ),
  };
  return toDownload(writeJson(user), AS_JSON);
}

/** Secrets that let somebody act for the team are left out. */
async function describeTeam(env: Env, accountId: string): Promise<object> {
  const { DB: db } = env;
  const now = Date.now();
  const { name, plan, quotas, createdAt } = await requireAccount(db, accountId);
  const monitors = await listMonitors(env, accountId, { limit: MONITOR_LIMITS.monitorsPerAccount });
  return {
    id: accountId,
    name,
    plan,
    quotas,
    createdAt: timestamp(createdAt),
    members: await listMembers(db, accountId),
    invitations: (await listInvitationsFrom(db, accountId)).map(({ email, role, monitorIds }) => ({
      email,
      role,
      monitorIds,
    })),
    keys: (await listKeys(db, accountId)).map((key) => ({ ...key, createdAt: timestamp(key.createdAt) })),
    webhooks: (await listWebhooks(db, accountId)).map(({ id, url, events }) => ({ id, url, events })),
    sites: (await listSites(db, accountId)).map((site) => viewSite(site, now)),
    rewrites: await listPatterns(env, accountId, { limit: PATTERNS_AN_ACCOUNT }),
    monitors: each(monitors, (monitor) => describeMonitor(env, monitor)),
    checks: eachCheck(env, accountId),
  };
}

async function describeMonitor(env: Env, monitor: Monitor): Promise<object> {
  const { id } = monitor;
  const owner = monitorOwner(env, id);
  return {
    ...viewMonitor(monitor, env.PUBLIC_URL),
    recipients: await listRecipients(env.DB, id),
    trend: (await listTrends(env.DB, [id], MONITOR_LIMITS.keepDays, Date.now())).get(id),
    links: eachOf((range) => owner.listLinks(range)),
    documents: eachOf((range) => owner.listPages({ ...range, documentsOnly: true })),
    events: eachOf((range) => owner.listEvents(range)),
  };
}

async function* eachOf<Item>(read: (range: Range) => Promise<Slice<Item>>): AsyncGenerator<Item> {
  for (let after: string | null = ""; after !== null; ) {
    const { items, next } = await read({ limit: ROWS_A_CALL, after });
    yield* items;
    after = next;
  }
}

async function* eachCheck(env: Env, accountId: string): AsyncGenerator<object> {
  for (let after: [number, string] | undefined; ; ) {
    const checks = await listChecks(env.DB, accountId, { limit: ROWS_A_CALL, after });
    for (const check of checks) yield { ...viewCheck(check, Date.now()), links: eachLink(env, check) };
    const last = checks[ROWS_A_CALL - 1];
    if (!last) return;
    after = [last.createdAt, last.id];
  }
}

async function* each<Item>(items: Item[], describe: (item: Item) => Promise<object>): AsyncGenerator<object> {
  for (const item of items) yield describe(item);
}

/** As `JSON.stringify`, but an object's field can be an async iterable, which becomes an array. */
async function* writeJson(pending: unknown): AsyncGenerator<string> {
  const value = await pending;
  if (isAsyncIterable(value)) {
    let separator = "";
    yield "[";
    for await (const item of value) {
      yield `${separator}\n`;
      yield* writeJson(item);
      separator = ",";
    }
    yield "]";
  } else if (value && Object.values(value).some(isAsyncIterable)) {
    for (const [index, [name, field]] of Object.entries(value).entries()) {
      yield `${index === 0 ? "{" : ","}${JSON.stringify(name)}:`;
      yield* writeJson(field);
    }
    yield "}";
  } else yield JSON.stringify(value ?? null);
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return Symbol.asyncIterator in Object(value);
}
