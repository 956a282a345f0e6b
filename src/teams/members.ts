import { and, asc, eq, exists, ne, or, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { accounts } from "../accounts/tables.ts";
import { Problem } from "../contract/problem.ts";
import { queueMail, sendMailSoon } from "../mail/outbox.ts";
import { forgetAddress } from "../notices/digests/subscribers.ts";
import type { Env } from "../platform/env.ts";
import { orm, type Statement, transact } from "../platform/sql.ts";
import { ownerLetter } from "./letters.ts";
import type { Access } from "./roles.ts";
import { members, users } from "./tables.ts";
import { addUser, type User } from "./users.ts";

export const OWNER: Access = { role: "owner", monitorIds: [] };

/** An account as one of its members knows it. */
export interface Team extends Access {
  id: string;
  name: string;
  isSuspended: boolean;
}

export type Member = User & Access;

const access = { role: members.role, monitorIds: members.monitorIds };

/** In the order in which the user joined them. */
export function listTeams(db: D1Database, userId: string): Promise<Team[]> {
  return orm(db)
    .select({ id: accounts.id, name: accounts.name, isSuspended: accounts.isSuspended, ...access })
    .from(members)
    .innerJoin(accounts, eq(accounts.id, members.accountId))
    .where(eq(members.userId, userId))
    .orderBy(asc(members.createdAt));
}

export function listMembers(db: D1Database, accountId: string): Promise<Member[]> {
  return orm(db)
    .select({ id: users.id, email: users.email, ...access })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(eq(members.accountId, accountId))
    .orderBy(asc(members.createdAt));
}

export async function requireMember(db: D1Database, accountId: string, userId: string): Promise<Member> {
  const member = (await listMembers(db, accountId)).find(({ id }) => id === userId);
  if (!member) throw new Problem("not-found", "This person is not in the team.");
  return member;
}

/** Somebody who is in the team already gets the new access. */
export function addMember(db: D1Database, accountId: string, userId: string, { role, monitorIds }: Access): Statement {
  return orm(db)
    .insert(members)
    .values({ accountId, userId, role, monitorIds, createdAt: Date.now() })
    .onConflictDoUpdate({ target: [members.accountId, members.userId], set: { role, monitorIds } });
}

/** For the operator, whose word needs no invitation. The address is told, once. */
export async function appointOwner(env: Env, accountId: string, email: string): Promise<void> {
  const { DB: db } = env;
  const { id } = await addUser(db, email);
  const mail = { to: email, key: `owner ${accountId} ${id}`, ...ownerLetter(env, email) };
  await transact(db, [addMember(db, accountId, id, OWNER), queueMail(db, mail)]);
  await sendMailSoon(env);
}

/** A guest stops getting the digests of sites that they may not read, which lead to those sites' reports. */
export async function changeAccess(db: D1Database, accountId: string, userId: string, next: Access): Promise<void> {
  const { email } = await requireMember(db, accountId, userId);
  const { meta } = await orm(db)
    .update(members)
    .set({ role: next.role, monitorIds: next.monitorIds })
    .where(and(isMember(accountId, userId), next.role === "owner" ? undefined : leavesAnOwner(db, accountId, userId)));
  if (meta.changes === 0) throw lastOwner();
  if (next.role === "guest") await forgetAddress(db, accountId, email, next.monitorIds);
}

/** They also stop getting the team's digests. */
export async function removeMember(db: D1Database, accountId: string, userId: string): Promise<void> {
  const { email } = await requireMember(db, accountId, userId);
  const { meta } = await orm(db)
    .delete(members)
    .where(and(isMember(accountId, userId), leavesAnOwner(db, accountId, userId)));
  if (meta.changes === 0) throw lastOwner();
  await forgetAddress(db, accountId, email);
}

function isMember(accountId: string, userId: string): SQL | undefined {
  return and(eq(members.accountId, accountId), eq(members.userId, userId));
}

/** Part of the change itself, so that two owners cannot step down at the same moment. */
function leavesAnOwner(db: D1Database, accountId: string, userId: string): SQL | undefined {
  const others = alias(members, "others");
  const otherOwners = orm(db)
    .select({ userId: others.userId })
    .from(others)
    .where(and(eq(others.accountId, accountId), eq(others.role, "owner"), ne(others.userId, userId)));
  return or(ne(members.role, "owner"), exists(otherOwners));
}

function lastOwner(): Problem {
  return new Problem("conflict", "A team needs an owner. Make somebody else an owner first, or delete the team.");
}
