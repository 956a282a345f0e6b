/** A plan's quotas are copied to its accounts, where they are enforced. The operator can still change one account's. */

import { eq, getTableColumns, inArray } from "drizzle-orm";
import { MONITOR_LIMITS } from "../contract/monitors.ts";
import { invalidField } from "../contract/problem.ts";
import { randomId } from "../platform/ids.ts";
import { orm, type Statement, transact } from "../platform/sql.ts";
import { accountPlans, accounts, plans } from "./tables.ts";

/** The plan of accounts that people make themselves. */
export const STARTER = "starter";

export type Plan = typeof plans.$inferSelect;
export type PlanLimits = Pick<Plan, "monitors" | "people"> & { name: string | null };

/** For an account that the operator made. */
const NO_PLAN: PlanLimits = { name: null, monitors: MONITOR_LIMITS.monitorsPerAccount, people: 200 };

export function listPlans(db: D1Database): Promise<Plan[]> {
  return orm(db).select().from(plans).orderBy(plans.dailyLinks, plans.name);
}

export async function requirePlan(db: D1Database, name: string): Promise<Plan> {
  const all = await listPlans(db);
  const plan = all.find((each) => each.name === name);
  if (!plan)
    throw invalidField("plan", `There is no such plan. Give one of: ${all.map((each) => each.name).join(", ")}.`);
  return plan;
}

export async function planOf(db: D1Database, accountId: string): Promise<PlanLimits> {
  const plan = await orm(db)
    .select(getTableColumns(plans))
    .from(accountPlans)
    .innerJoin(plans, eq(plans.name, accountPlans.plan))
    .where(eq(accountPlans.accountId, accountId))
    .get();
  return plan ?? NO_PLAN;
}

export async function isOnStarter(db: D1Database, accountId: string | null): Promise<boolean> {
  return accountId !== null && (await planOf(db, accountId)).name === STARTER;
}

/** Adds a plan, or changes it for all its accounts. */
export async function savePlan(db: D1Database, plan: Plan): Promise<void> {
  const onIt = orm(db)
    .select({ id: accountPlans.accountId })
    .from(accountPlans)
    .where(eq(accountPlans.plan, plan.name));
  await transact(db, [
    orm(db).insert(plans).values(plan).onConflictDoUpdate({ target: plans.name, set: plan }),
    orm(db).update(accounts).set(quotasOf(plan)).where(inArray(accounts.id, onIt)),
  ]);
}

export async function putOnPlan(db: D1Database, accountId: string, plan: Plan): Promise<void> {
  await transact(db, [
    orm(db).update(accounts).set(quotasOf(plan)).where(eq(accounts.id, accountId)),
    notePlan(db, accountId, plan.name),
  ]);
}

/** For the batch that also gives the account its owner. It has no key until somebody makes one. */
export async function prepareStarterAccount(
  db: D1Database,
  name: string,
): Promise<{ id: string; statements: Statement[] }> {
  const account = { id: randomId("acc"), name, createdAt: Date.now(), ...quotasOf(await requirePlan(db, STARTER)) };
  return { id: account.id, statements: [orm(db).insert(accounts).values(account), notePlan(db, account.id, STARTER)] };
}

function notePlan(db: D1Database, accountId: string, plan: string): Statement {
  return orm(db)
    .insert(accountPlans)
    .values({ accountId, plan })
    .onConflictDoUpdate({ target: accountPlans.accountId, set: { plan } });
}

function quotasOf(plan: Plan): { dailyQuota: number; storageQuota: number } {
  return { dailyQuota: plan.dailyLinks, storageQuota: plan.storedLinks };
}
