/** An invitation holds no secret: it is for whoever signs in with its address. */

import { and, asc, eq, gt, lte, type SQL, sql } from "drizzle-orm";
import { planOf } from "../accounts/plans.ts";
import { accounts } from "../accounts/tables.ts";
import { invalidField, Problem } from "../contract/problem.ts";
import { queueMail, sendMailSoon, takeInvitation } from "../mail/outbox.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { orm, transact } from "../platform/sql.ts";
import { DAY_MS } from "../rules/limits.ts";
import { invitationLetter } from "./letters.ts";
import { addMember, listMembers, listTeams } from "./members.ts";
import type { Access } from "./roles.ts";
import { invitations, members } from "./tables.ts";
import type { User } from "./users.ts";

export const INVITATION_LASTS_MS = 7 * DAY_MS;

export type Invitation = typeof invitations.$inferSelect & { teamName: string };

/** Inviting an address again changes what it is invited to, and sends no second mail. */
export async function invite(env: Env, accountId: string, email: string, { role, monitorIds }: Access): Promise<void> {
  const { DB: db } = env;
  const [present, { people }] = await Promise.all([listMembers(db, accountId), planOf(db, accountId)]);
  if (present.some((member) => member.email === email)) throw invalidField("email", "This person is in the team.");

  await expireTeamInvitations(db, Date.now());
  const id = randomId("inv");
  // The row is the claim, on both the mail and the place in the team.
  const stored = await orm(db)
    .insert(invitations)
    .values({ id, accountId, email, role, monitorIds, expiresAt: Date.now() + INVITATION_LASTS_MS })
    .onConflictDoUpdate({ target: [invitations.accountId, invitations.email], set: { role, monitorIds } })
    .returning({ id: invitations.id })
    .get();
  if (stored.id !== id) return;
  try {
    if ((await countPeople(db, accountId)) > people) {
      const detail = `Your plan has room for ${people} people, those invited included. Remove one first.`;
      throw new Problem("over-limit", detail, { limit: "people" });
    }
    await takeInvitation(db, accountId, email);
    await transact(db, [queueMail(db, { to: email, ...invitationLetter(env, INVITATION_LASTS_MS) })]);
  } catch (error) {
    await withdrawInvitation(db, accountId, id);
    throw error;
  }
  await sendMailSoon(env);
}

/** The members, and those who are invited. */
export async function countPeople(db: D1Database, accountId: string): Promise<number> {
  const present = orm(db).$count(members, eq(members.accountId, accountId));
  const invited = orm(db).$count(invitations, eq(invitations.accountId, accountId));
  return (await orm(db).get<{ people: number }>(sql`SELECT ${present} + ${invited} AS people`)).people;
}

export function listInvitationsFrom(db: D1Database, accountId: string): Promise<Invitation[]> {
  return listInvitations(db, eq(invitations.accountId, accountId));
}

export function listInvitationsTo(db: D1Database, email: string): Promise<Invitation[]> {
  return listInvitations(db, eq(invitations.email, email));
}

export async function withdrawInvitation(db: D1Database, accountId: string, id: string): Promise<void> {
  await orm(db)
    .delete(invitations)
    .where(and(eq(invitations.accountId, accountId), eq(invitations.id, id)));
}

/** Returns the account that invited the user. */
export async function answerInvitation(db: D1Database, user: User, id: string, joins: boolean): Promise<string> {
  const invitation = (await listInvitationsTo(db, user.email)).find((each) => each.id === id);
  if (!invitation) throw new Problem("not-found", "This invitation has lapsed or was withdrawn. Ask for a new one.");
  // The operator may have made them its owner meanwhile.
  const isInside = (await listTeams(db, user.id)).some((team) => team.id === invitation.accountId);
  await transact(db, [
    orm(db).delete(invitations).where(eq(invitations.id, id)),
    ...(joins && !isInside ? [addMember(db, invitation.accountId, user.id, invitation)] : []),
  ]);
  return invitation.accountId;
}

export async function expireTeamInvitations(db: D1Database, now: number): Promise<void> {
  await orm(db).delete(invitations).where(lte(invitations.expiresAt, now));
}

async function listInvitations(db: D1Database, which: SQL): Promise<Invitation[]> {
  const rows = await orm(db)
    .select({ invitation: invitations, teamName: accounts.name })
    .from(invitations)
    .innerJoin(accounts, eq(accounts.id, invitations.accountId))
    .where(and(which, gt(invitations.expiresAt, Date.now()), eq(accounts.isSuspended, false)))
    .orderBy(asc(invitations.expiresAt));
  return rows.map(({ invitation, teamName }) => ({ ...invitation, teamName }));
}
