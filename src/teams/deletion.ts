/** A deleted team is shut at once. What it stored is then deleted a stretch at a time, since it can be large. */

import { asc, eq } from "drizzle-orm";
import { accounts, apiKeys } from "../accounts/tables.ts";
import { deleteCheck } from "../checks/expire.ts";
import { listChecks } from "../checks/summaries.ts";
import { Problem } from "../contract/problem.ts";
import { deleteOwnHealthRecords } from "../monitors/health-records.ts";
import { deleteMonitor } from "../monitors/manage.ts";
import { listMonitors } from "../monitors/monitor.ts";
import { subscribers } from "../notices/tables.ts";
import { deleteWebhook, listWebhooks } from "../notices/webhooks/webhooks.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import { orm, transact } from "../platform/sql.ts";
import { listMembers, listTeams, removeMember, type Team } from "./members.ts";
import { closedAccounts, invitations, members, signIns, users } from "./tables.ts";
import type { User } from "./users.ts";

/** Of checks and of monitors, which leaves most of an invocation's queries to cron's other jobs. */
const DELETED_A_RUN = 20;

/** Nobody can get in afterwards, by key, session or shared address, and nothing more is checked or sent. */
export async function deleteTeam(env: Env, accountId: string): Promise<void> {
  const db = orm(env.DB);
  await transact(env.DB, [
    db.update(accounts).set({ isSuspended: true, name: "" }).where(eq(accounts.id, accountId)),
    db.insert(closedAccounts).values({ accountId, closedAt: Date.now() }).onConflictDoNothing(),
    db.delete(members).where(eq(members.accountId, accountId)),
    db.delete(invitations).where(eq(invitations.accountId, accountId)),
    db.delete(apiKeys).where(eq(apiKeys.accountId, accountId)),
    db.delete(subscribers).where(eq(subscribers.accountId, accountId)),
  ]);
  log("account-closed", { account: accountId });
  await purge(env, accountId);
}

/** What deleting a user would mean for their teams. */
export interface Departure {
  /** Nobody else is in these, so they go too. */
  deleted: Team[];
  /** These would be left with people but no owner. */
  orphaned: Team[];
}

export async function foreseeDeparture(db: D1Database, userId: string): Promise<Departure> {
  const departure: Departure = { deleted: [], orphaned: [] };
  for (const team of (await listTeams(db, userId)).filter(({ role }) => role === "owner")) {
    const others = (await listMembers(db, team.id)).filter(({ id }) => id !== userId);
    if (others.length === 0) departure.deleted.push(team);
    else if (!others.some(({ role }) => role === "owner")) departure.orphaned.push(team);
  }
  return departure;
}

export async function deleteUser(env: Env, { id, email }: User): Promise<void> {
  const { DB: db } = env;
  const { deleted, orphaned } = await foreseeDeparture(db, id);
  if (orphaned[0]) {
    const detail = `You are the only owner of ${orphaned[0].name}. Make somebody else an owner first, or delete that team.`;
    throw new Problem("conflict", detail);
  }
  for (const team of deleted) await deleteTeam(env, team.id);
  for (const team of await listTeams(db, id)) await removeMember(db, team.id, id);
  await transact(db, [
    orm(db).delete(users).where(eq(users.id, id)),
    orm(db).delete(invitations).where(eq(invitations.email, email)),
    orm(db).delete(signIns).where(eq(signIns.email, email)),
  ]);
}

export async function purgeClosedAccounts(env: Env): Promise<void> {
  const oldest = await orm(env.DB).select().from(closedAccounts).orderBy(asc(closedAccounts.closedAt)).get();
  if (oldest) await purge(env, oldest.accountId);
}

/** The account's row goes last, and takes its sites, notices and patterns with it. */
async function purge(env: Env, accountId: string): Promise<void> {
  const { DB: db } = env;
  const range = { limit: DELETED_A_RUN };
  const [monitors, checks] = await Promise.all([listMonitors(env, accountId, range), listChecks(db, accountId, range)]);
  for (const { id } of await listWebhooks(db, accountId)) await deleteWebhook(env, accountId, id);
  for (const monitor of monitors) await deleteMonitor(env, monitor);
  for (const { id } of checks) await deleteCheck(env, id);
  if (Math.max(monitors.length, checks.length) < DELETED_A_RUN) {
    await transact(db, [
      deleteOwnHealthRecords(db, accountId),
      orm(db).delete(accounts).where(eq(accounts.id, accountId)),
    ]);
  }
}
