import Bowser from "bowser";
import { and, desc, eq, gt, lte, ne } from "drizzle-orm";
import { randomId, sha256 } from "../platform/ids.ts";
import { orm } from "../platform/sql.ts";
import { DAY_MS, HOUR_MS } from "../rules/limits.ts";
import { sessions, users } from "./tables.ts";
import type { User } from "./users.ts";

/** A session ends when it has not been used for this long. */
export const SESSION_IDLE_MS = 30 * DAY_MS;
/** Noting each visit would be a write for each page. */
const SEEN_WITHIN_MS = HOUR_MS;
const SESSIONS_LISTED = 100;

export type Session = typeof sessions.$inferSelect;

/** Returns the secret for the cookie. D1 holds its hash. */
export async function startSession(db: D1Database, userId: string, userAgent: string | undefined): Promise<string> {
  const [secret, now] = [randomId("ses"), Date.now()];
  const device = describeDevice(userAgent);
  await orm(db)
    .insert(sessions)
    .values({ id: randomId("dev"), hash: await sha256(secret), userId, device, createdAt: now, seenAt: now });
  return secret;
}

/** The session that a cookie's secret opens. This counts as a use of it. */
export async function resumeSession(db: D1Database, secret: string): Promise<{ session: Session; user: User } | null> {
  const now = Date.now();
  const found = await orm(db)
    .select({ session: sessions, email: users.email })
    .from(sessions)
    .innerJoin(users, eq(users.id, sessions.userId))
    .where(and(eq(sessions.hash, await sha256(secret)), gt(sessions.seenAt, now - SESSION_IDLE_MS)))
    .get();
  if (!found) return null;
  const { session, email } = found;
  if (session.seenAt < now - SEEN_WITHIN_MS) {
    await orm(db).update(sessions).set({ seenAt: now }).where(eq(sessions.id, session.id));
  }
  return { session, user: { id: session.userId, email } };
}

export async function rememberTeam(db: D1Database, sessionId: string, accountId: string): Promise<void> {
  await orm(db).update(sessions).set({ accountId }).where(eq(sessions.id, sessionId));
}

/** The most recently used first. */
export function listSessions(db: D1Database, userId: string): Promise<Session[]> {
  return orm(db)
    .select()
    .from(sessions)
    .where(and(eq(sessions.userId, userId), gt(sessions.seenAt, Date.now() - SESSION_IDLE_MS)))
    .orderBy(desc(sessions.seenAt))
    .limit(SESSIONS_LISTED);
}

export async function endSession(db: D1Database, userId: string, id: string): Promise<void> {
  await orm(db)
    .delete(sessions)
    .where(and(eq(sessions.userId, userId), eq(sessions.id, id)));
}

export async function endOtherSessions(db: D1Database, { userId, id }: Session): Promise<void> {
  await orm(db)
    .delete(sessions)
    .where(and(eq(sessions.userId, userId), ne(sessions.id, id)));
}

export async function expireSessions(db: D1Database, now: number): Promise<void> {
  await orm(db)
    .delete(sessions)
    .where(lte(sessions.seenAt, now - SESSION_IDLE_MS));
}

/** Enough to tell one's own devices apart, and no more. */
function describeDevice(userAgent: string | undefined): string {
  const { browser, os } = Bowser.parse(userAgent?.slice(0, 500) || "unknown");
  return [browser.name || "A browser", os.name].filter(Boolean).join(" on ");
}
