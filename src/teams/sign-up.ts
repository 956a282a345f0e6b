import { takeOneToday } from "../accounts/daily-counts.ts";
import { prepareStarterAccount } from "../accounts/plans.ts";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import { transact } from "../platform/sql.ts";
import { startOfNextDay } from "../rules/days.ts";
import { addMember, OWNER } from "./members.ts";
import { addUser, type User } from "./users.ts";

export const UNNAMED_TEAM = "My team";
/** Some people never open their mail, and some ask twice. */
const MAILS_A_SIGN_UP = 10;

export function isSignUpOpen(env: Env): boolean {
  return signUpsADay(env) > 0;
}

/** Uses one of today's mails to addresses that we know nothing of. */
export async function takeSignUpMail(env: Env, now: number): Promise<boolean> {
  return isSignUpOpen(env) && takeOneToday(env.DB, "sign-up-mails", signUpsADay(env) * MAILS_A_SIGN_UP, now);
}

/** Makes an account on the starter plan, as one of today's sign-ups. */
export async function startTeam(env: Env, email: string): Promise<{ accountId: string; owner: User }> {
  const { DB: db } = env;
  const now = Date.now();
  if (!isSignUpOpen(env)) throw new Problem("forbidden", "New accounts are by invitation here.");
  if (!(await takeOneToday(db, "sign-ups", signUpsADay(env), now))) {
    const detail = "All of today's new accounts have been taken. Come back after midnight UTC.";
    throw new Problem("over-limit", detail, { limit: "sign-ups", liftsAt: startOfNextDay(now) });
  }
  const owner = await addUser(db, email);
  const { id, statements } = await prepareStarterAccount(db, UNNAMED_TEAM);
  await transact(db, [...statements, addMember(db, id, owner.id, OWNER)]);
  log("signed-up", { account: id });
  return { accountId: id, owner };
}

function signUpsADay(env: Env): number {
  return Number(env.SIGNUPS_PER_DAY ?? 0);
}
