import { and, eq } from "drizzle-orm";
import { requireAccount, requireQuota } from "../accounts/accounts.ts";
import { Problem } from "../contract/problem.ts";
import { chunks } from "../platform/chunks.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { logError } from "../platform/log.ts";
import { orm } from "../platform/sql.ts";
import { DAY_MS, LIMITS, SECOND_MS } from "../rules/limits.ts";
import { type Check, type NewLink, NO_COUNTS, type ReadPage, type Terms } from "./check.ts";
import type { Draft } from "./draft.ts";
import { deleteCheck } from "./expire.ts";
import { ownerOf } from "./owner.ts";
import { type Idempotency, insertSummary } from "./summaries.ts";
import { checks } from "./tables.ts";

/** A call to an object holds 32 MB, and a full list with its inputs can be more. */
const LINKS_A_CALL = { count: Number.POSITIVE_INFINITY, size: 12_000_000 };
const EARLIER_PAGES_A_CALL = { count: 1000, size: 4_000_000 };
export const KEEP_CHECKS_MS = 30 * DAY_MS;
/** Nobody knows when a check will end, so this is only when to ask again. */
const ASK_AGAIN_MS = 5 * SECOND_MS;

export type Subject =
  { kind: "page" | "site"; target: string; isSchemeGuessed?: boolean } | { kind: "urls"; links: NewLink[] };

export interface NewCheck {
  /** For a caller that must note the id before the check starts. */
  id?: string;
  accountId: string | null;
  subject: Subject | Draft;
  terms: Terms;
  /** For a crawl, which asks whether these have changed in place of reading them. */
  earlierPages?: Iterable<ReadPage>;
  keepMs?: number;
  idempotency?: Idempotency;
}

export function newCheckId(): string {
  return randomId("chk");
}

/** Records a check, hands it to its owner, and returns its id. A list that the quotas cannot hold is refused whole. */
export async function startCheck(env: Env, request: NewCheck): Promise<string> {
  const { accountId, subject, idempotency } = request;
  const check = toNewCheck(request, Date.now());
  const links = "links" in subject ? distinct(subject.links) : [];
  let excess: Awaited<ReturnType<typeof insertSummary>>;
  try {
    excess = await insertSummary(env.DB, check, links.length, idempotency);
  } catch (error) {
    // The same request may have won a race for the idempotency key.
    const winner = accountId !== null && idempotency && (await findRepeat(env.DB, accountId, idempotency));
    if (winner) return winner;
    throw error;
  }
  try {
    if (excess === "running-checks") throw tooManyRunning();
    if (excess === "quota") await refuseForQuota(env.DB, check, links.length);
    const owner = ownerOf(env, check.id);
    for (const pages of chunks(request.earlierPages ?? [], EARLIER_PAGES_A_CALL)) await owner.addEarlierPages(pages);
    const parts = [...chunks(links, LINKS_A_CALL)];
    for (const part of parts.slice(0, -1)) await owner.holdLinks(part);
    await owner.start(check, parts.at(-1) ?? []);
  } catch (error) {
    await deleteCheck(env, check.id).catch((cause: unknown) => logError("check-undeleted", cause, { check: check.id }));
    throw error;
  }
  return check.id;
}

/** The check that an earlier request with the same idempotency key started. */
export async function findRepeat(db: D1Database, accountId: string, idempotency: Idempotency): Promise<string | null> {
  const [earlier] = await orm(db)
    .select({ id: checks.id, requestHash: checks.requestHash })
    .from(checks)
    .where(and(eq(checks.accountId, accountId), eq(checks.idempotencyKey, idempotency.key)));
  if (earlier && earlier.requestHash !== idempotency.requestHash) {
    throw new Problem("idempotency-mismatch", `This Idempotency-Key started check ${earlier.id}, with another body.`);
  }
  return earlier?.id ?? null;
}

function toNewCheck({ id = newCheckId(), accountId, subject, terms, keepMs }: NewCheck, now: number): Check {
  return {
    id,
    accountId,
    kind: subject.kind,
    target: subject.kind === "urls" ? null : subject.target,
    finalUrl: null,
    terms: subject.kind === "page" && subject.isSchemeGuessed ? { ...terms, mayTryHttp: true } : terms,
    state: "running",
    error: null,
    failure: null,
    cutShort: null,
    leftOut: 0,
    counts: NO_COUNTS,
    createdAt: now,
    dueAt: 0,
    endedAt: null,
    expiresAt: now + (keepMs ?? KEEP_CHECKS_MS),
  };
}

function distinct(links: NewLink[]): NewLink[] {
  return [...Map.groupBy(links, (link) => link.url)].map(([url, same]) => ({
    ...same.at(-1),
    url,
    inputs: same.flatMap((link) => link.inputs ?? []),
  }));
}

function tooManyRunning(): Problem {
  const detail = `An account runs at most ${LIMITS.runningChecks} checks at once. Wait for one to end, or cancel one.`;
  return new Problem("over-limit", detail, { limit: "running-checks", liftsAt: Date.now() + ASK_AGAIN_MS });
}

async function refuseForQuota(db: D1Database, { accountId, createdAt }: Check, links: number): Promise<never> {
  requireQuota(await requireAccount(db, accountId ?? ""), links, createdAt);
  throw new Problem("over-limit", "Other checks took your quota just now. Try again.", { limit: "stored-links" });
}
