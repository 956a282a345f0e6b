/** Signing in, and up, with a mailed link or its code. */

import { and, eq, gt, inArray, lt, lte, sql } from "drizzle-orm";
import { giveBackToday, takeOneToday, usedToday } from "../accounts/daily-counts.ts";
import { invalidField, Problem } from "../contract/problem.ts";
import { mailboxOf } from "../mail/address.ts";
import { queueMail, sendMailSoon } from "../mail/outbox.ts";
import type { Env } from "../platform/env.ts";
import { randomId, sha256 } from "../platform/ids.ts";
import { orm, transact } from "../platform/sql.ts";
import { startOfNextDay } from "../rules/days.ts";
import { MINUTE_MS } from "../rules/limits.ts";
import { listInvitationsTo } from "./invitations.ts";
import { signInLetter } from "./letters.ts";
import { isSignUpOpen, startTeam, takeSignUpMail } from "./sign-up.ts";
import { signIns } from "./tables.ts";
import { addUser, findUser, type User } from "./users.ts";

export const SIGN_IN = {
  lastsMs: 15 * MINUTE_MS,
  codeDigits: 8,
  codeTries: 5,
  /** To one address, until somebody signs in with it. */
  mailsADay: 5,
  requestsAVisitorADay: 100,
} as const;

export interface SignInRequest {
  email: string;
  /** The path to go on to. */
  destination: string;
}

/** Depends on the visitor alone, so a refusal tells nothing about any address. */
export async function takeSignInRequest(db: D1Database, visitor: string, now: number): Promise<void> {
  if (await takeOneToday(db, `sign-in-requests:${visitor}`, SIGN_IN.requestsAVisitorADay, now)) return;
  const detail = `Your network has asked for ${SIGN_IN.requestsAVisitorADay} sign-in mails today, which is the limit.`;
  throw new Problem("over-limit", detail, { limit: "sign-ins", liftsAt: startOfNextDay(now) });
}

/** Mails an address that may sign in and has not had its share today. Whether it did is told to nobody. */
export async function mailSignIn(env: Env, { email, destination }: SignInRequest): Promise<void> {
  const { DB: db } = env;
  const now = Date.now();
  const [user, invited] = await Promise.all([findUser(db, email), listInvitationsTo(db, email)]);
  const isStranger = !user && invited.length === 0;
  // Before anything is counted, so that asking too early does not lock out somebody who is then invited.
  if (isStranger && !isSignUpOpen(env)) return;
  // The allowance of an address that we know is its own, so that asking for its other spellings cannot use it up.
  const allowance = await allowanceOf(isStranger ? `any ${mailboxOf(email)}` : email);
  if (!(await takeOneToday(db, allowance, SIGN_IN.mailsADay, now))) return;
  if (isStranger && !(await takeSignUpMail(env, now))) return;

  // The day's last mail holds until the next can be had, so that nobody can lock an address out by asking for it.
  const isLast = (await usedToday(db, allowance, now)) >= SIGN_IN.mailsADay;
  const expiresAt = (isLast ? startOfNextDay(now) : now) + SIGN_IN.lastsMs;
  const [token, code] = [randomId("in"), randomCode()];
  const hashes = { linkHash: await sha256(token), codeHash: await hashCode(env, email, code) };
  await transact(db, [
    orm(db)
      .insert(signIns)
      .values({ ...hashes, email, destination, expiresAt }),
    queueMail(db, { to: email, ...signInLetter(env, { token, code, lastsMs: expiresAt - now }) }),
  ]);
  await sendMailSoon(env);
}

/** Whom a link would sign in. Mail scanners open links, so looking spends nothing. */
export async function findSignIn(db: D1Database, token: string): Promise<SignInRequest | undefined> {
  return orm(db)
    .select({ email: signIns.email, destination: signIns.destination })
    .from(signIns)
    .where(and(eq(signIns.linkHash, await sha256(token)), gt(signIns.expiresAt, Date.now())))
    .get();
}

export interface SignedIn {
  user: User;
  destination: string;
}

/** Null when the link is spent or has expired. */
export async function signInByLink(env: Env, token: string): Promise<SignedIn | null> {
  return spend(env, await sha256(token));
}

/** The code of any of the address's open mails will do. A try counts against all their codes, but not their links. */
export async function signInByCode(env: Env, email: string, code: string): Promise<SignedIn> {
  const open = await orm(env.DB)
    .update(signIns)
    .set({ codeTries: sql`${signIns.codeTries} + 1` })
    .where(and(eq(signIns.email, email), gt(signIns.expiresAt, Date.now()), lt(signIns.codeTries, SIGN_IN.codeTries)))
    .returning();
  const hash = await hashCode(env, email, code);
  const match = open.find(({ codeHash }) => codeHash === hash);
  const signedIn = match && (await spend(env, match.linkHash));
  if (signedIn) return signedIn;
  throw invalidField("code", "This code is wrong or no longer good. Use the link in the mail, or ask for a new mail.");
}

export async function expireSignIns(db: D1Database, now: number): Promise<void> {
  await orm(db).delete(signIns).where(lte(signIns.expiresAt, now));
}

/** Signing in spends all of an address's mails. The deletion is the claim, so only one request gets in. */
async function spend(env: Env, linkHash: string): Promise<SignedIn | null> {
  const { DB: db } = env;
  const address = orm(db)
    .select({ email: signIns.email })
    .from(signIns)
    .where(and(eq(signIns.linkHash, linkHash), gt(signIns.expiresAt, Date.now())));
  const spent = await orm(db).delete(signIns).where(inArray(signIns.email, address)).returning();
  const used = spent.find((signIn) => signIn.linkHash === linkHash);
  if (!used) return null;
  await giveBackToday(db, await allowanceOf(used.email), Date.now());
  return { user: (await findUser(db, used.email)) ?? (await signUp(env, used.email)), destination: used.destination };
}

/** Somebody who was invited comes to join a team, and so gets none of their own. */
async function signUp(env: Env, email: string): Promise<User> {
  const isInvited = (await listInvitationsTo(env.DB, email)).length > 0;
  return isInvited ? addUser(env.DB, email) : (await startTeam(env, email)).owner;
}

async function allowanceOf(address: string): Promise<string> {
  return `sign-in-mails:${await sha256(address)}`;
}

/** There are few codes, so a hash without a secret would not hide one. */
function hashCode(env: Env, email: string, code: string): Promise<string> {
  return sha256(JSON.stringify([env.VISITOR_SECRET, email, code]));
}

function randomCode(): string {
  const [random = 0n] = crypto.getRandomValues(new BigUint64Array(1));
  return String(random % 10n ** BigInt(SIGN_IN.codeDigits)).padStart(SIGN_IN.codeDigits, "0");
}
