import { Problem } from "../contract/problem.ts";
import { sendErrands } from "../jobs.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { logError } from "../platform/log.ts";
import type { Errand } from "../probe/gate.ts";
import { provenScopes } from "../proofs/proven.ts";
import { DAY_MS } from "../rules/limits.ts";
import { dueTime, insertLinks, linkChunks, type NewLink } from "./add-links.ts";
import { callerOf, type Terms } from "./check.ts";
import { concludeChecks } from "./conclude.ts";
import { sendLinks } from "./link-batches.ts";
import { addTasks } from "./tasks.ts";

const KEEP_CHECKS_MS = 30 * DAY_MS;

export type Subject = { kind: "page" | "site"; target: string } | { kind: "urls"; links: NewLink[] };

export interface NewCheck {
  /** For a caller that must note the id before the check starts. */
  id?: string;
  accountId: string | null;
  subject: Subject;
  terms: Terms;
  keepMs?: number;
  idempotency?: Idempotency;
}

export interface Idempotency {
  key: string;
  requestHash: string;
}

export function newCheckId(): string {
  return randomId("chk");
}

/** Records a check with its first work in one transaction, sets that going, and returns the check's id. */
export async function startCheck(env: Env, check: NewCheck): Promise<string> {
  const { DB: db } = env;
  const { id = newCheckId(), accountId, subject, idempotency } = check;
  const now = Date.now();
  const links = subject.kind === "urls" ? [...new Map(subject.links.map((link) => [link.url, link])).values()] : [];
  const urls = links.map((link) => link.url);
  const errands: Errand[] = [];
  if (subject.kind !== "urls") {
    const caller = callerOf({ id, accountId, createdAt: now }, await provenScopes(db, accountId, now));
    errands.push({ kind: subject.kind, key: "start", url: subject.target, caller });
  }

  try {
    await db.batch([
      insertCheck(db, { ...check, id }, dueTime(env, urls, check.terms.exclude, now), now),
      addTasks(db, id, errands),
      ...[...linkChunks(links)].flatMap((chunk) => insertLinks(db, id, chunk, now)),
    ]);
  } catch (error) {
    // The same request may have won a race for the idempotency key.
    const twin = accountId !== null && idempotency && (await findRepeat(db, accountId, idempotency));
    if (twin) return twin;
    throw error;
  }

  // The check is accepted now. If the queue fails, the sweep sends its work.
  await Promise.all([
    sendErrands(env, errands),
    sendLinks(env, id, urls),
    subject.kind === "urls" && concludeChecks(env, [id]),
  ]).catch((error: unknown) => logError("check-unsent", error, { check: id }));
  return id;
}

/** The check that an earlier request with the same idempotency key started. */
export async function findRepeat(db: D1Database, accountId: string, idempotency: Idempotency): Promise<string | null> {
  const earlier = await db
    .prepare("SELECT id, request_hash FROM checks WHERE account_id = ? AND idempotency_key = ?")
    .bind(accountId, idempotency.key)
    .first<{ id: string; request_hash: string }>();
  if (earlier && earlier.request_hash !== idempotency.requestHash) {
    throw new Problem("idempotency-mismatch", `This Idempotency-Key started check ${earlier.id}, with another body.`);
  }
  return earlier?.id ?? null;
}

function insertCheck(
  db: D1Database,
  check: NewCheck & { id: string },
  dueAt: number,
  now: number,
): D1PreparedStatement {
  const { id, accountId, subject, terms, keepMs = KEEP_CHECKS_MS, idempotency } = check;
  return db
    .prepare(
      `INSERT INTO checks (id, account_id, kind, target, terms, idempotency_key, request_hash,
                           created_at, moved_at, due_at, expires_at)
       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8, ?9, ?10)`,
    )
    .bind(
      id,
      accountId,
      subject.kind,
      subject.kind === "urls" ? null : subject.target,
      JSON.stringify(terms),
      idempotency?.key ?? null,
      idempotency?.requestHash ?? null,
      now,
      dueAt,
      now + keepMs,
    );
}
