import { takeOneToday } from "../accounts/daily-counts.ts";
import { prepareStarterAccount } from "../accounts/plans.ts";
import { Problem } from "../contract/problem.ts";
import { mailboxOf } from "../mail/address.ts";
import type { Env } from "../platform/env.ts";
import { sha256 } from "../platform/ids.ts";
import { log } from "../platform/log.ts";
import { transact } from "../platform/sql.ts";
import { startOfNextDay } from "../rules/days.ts";
import { addMember, OWNER } from "./members.ts";
import { addUser, type User } from "./users.ts";

export const UNNAMED_TEAM = "My team";
/** Some people never open their mail, and some ask twice. */
const MAILS_A_SIGN_UP = 10;
/** Or one person could take all of a day's sign-ups, by deleting a team and starting it again. */
const SIGN_UPS_A_MAILBOX_A_DAY = 3;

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
  const refusal = (detail: string): Problem =>
    new Problem("over-limit", `${detail} Come back after midnight UTC.`, {
      limit: "sign-ups",
      liftsAt: startOfNextDay(now),
    });
  if (!(await takeOneToday(db, `sign-ups:${await sha256(mailboxOf(email))}`, SIGN_UPS_A_MAILBOX_A_DAY, now))) {
    throw refusal(`You have started ${SIGN_UPS_A_MAILBOX_A_DAY} teams today, which is the limit.`);
  }
  if (!(await takeOneToday(db, "sign-ups", signUpsADay(env), now))) {
    throw refusal("All of today's new accounts have been taken.");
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
