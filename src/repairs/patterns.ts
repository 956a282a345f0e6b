import { type RewriteView, timestamp } from "../contract/checks.ts";
import { invalidField, Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { mayCrawl, provenScopes, requireProof } from "../proofs/proven.ts";
import { findPatternFault, oldHostOf, type RewritePattern } from "../rules/rewrites.ts";

export const PATTERNS_AN_ACCOUNT = 500;

/** An account's id, or null for the operator, who needs no proof and can see and remove anyone's patterns. */
type Author = string | null;

interface PatternRow extends RewritePattern {
  id: string;
  accountId: Author;
  host: string;
  createdAt: number;
  isSuspended: number | null;
}

const COLUMNS = `id, account_id AS accountId, host, old AS "from", new AS "to", created_at AS createdAt,
                 (SELECT is_suspended FROM accounts WHERE accounts.id = account_id) AS isSuspended`;

/** Adding the same old address again changes its new one. */
export async function addPattern(env: Env, author: Author, { from, to }: RewritePattern): Promise<RewriteView> {
  const fault = findPatternFault(from, to);
  if (fault) throw invalidField(fault.startsWith("The old") ? "from" : "to", fault);
  const host = oldHostOf(from);
  if (author !== null) await requireProof(env, author, `http://${host}/`);
  const row = await env.DB.prepare(
    `INSERT INTO rewrites (id, account_id, host, old, new, created_at) SELECT ?1, ?2, ?3, ?4, ?5, ?6
     WHERE (SELECT count(*) FROM rewrites WHERE account_id = ?2 AND old <> ?4) < ${PATTERNS_AN_ACCOUNT}
     ON CONFLICT DO UPDATE SET new = excluded.new RETURNING ${COLUMNS}`,
  )
    .bind(randomId("rwr"), author, host, from, to, Date.now())
    .first<PatternRow>();
  if (row) return viewPattern(row, true);
  const message = `An account has at most ${PATTERNS_AN_ACCOUNT} patterns. Remove one, or cover more with a *.`;
  throw new Problem("over-limit", message, { limit: "patterns" });
}

/** By host, from just after the pattern with that host and id. */
export async function listPatterns(
  env: Env,
  author: Author,
  { limit, after = ["", ""] }: { limit: number; after?: [host: string, id: string] },
): Promise<RewriteView[]> {
  const { results } = await env.DB.prepare(
    `SELECT ${COLUMNS} FROM rewrites WHERE ${ownedBy(author)} AND (host, id) > (?2, ?3) ORDER BY host, id LIMIT ?4`,
  )
    .bind(author, ...after, limit)
    .all<PatternRow>();
  return viewPatterns(env, results);
}

export async function removePattern(db: D1Database, author: Author, id: string): Promise<void> {
  const { meta } = await db
    .prepare(`DELETE FROM rewrites WHERE ${ownedBy(author)} AND id = ?2`)
    .bind(author, id)
    .run();
  if (meta.changes === 0) throw new Problem("not-found", "You have no pattern with this id.");
}

/** Anyone's patterns for the host of `url`. The one that spells out the most comes first. */
export async function listPatternsInForce(env: Env, url: string): Promise<RewritePattern[]> {
  const { results } = await env.DB.prepare(
    `SELECT ${COLUMNS} FROM rewrites WHERE host = ?
     ORDER BY length(replace(replace(replace(old, '*', ''), 'https://', ''), 'http://', '')) DESC, created_at DESC`,
  )
    .bind(oldHostOf(url))
    .all<PatternRow>();
  return (await viewPatterns(env, results)).filter((pattern) => pattern.active);
}

function ownedBy(author: Author): string {
  return author === null ? "?1 IS NULL" : "account_id = ?1";
}

/** A customer's pattern lapses with the proof, and comes back with it. */
async function viewPatterns(env: Env, rows: PatternRow[]): Promise<RewriteView[]> {
  const proven = new Map<Author, string[]>();
  for (const author of new Set(rows.map((row) => row.accountId))) {
    proven.set(author, await provenScopes(env.DB, author, Date.now()));
  }
  const isInForce = ({ accountId, isSuspended, host }: PatternRow): boolean =>
    accountId === null || (!isSuspended && mayCrawl(env, proven.get(accountId) ?? [], `http://${host}/`));
  return rows.map((row) => viewPattern(row, isInForce(row)));
}

function viewPattern({ id, accountId, host, from, to, createdAt }: PatternRow, active: boolean): RewriteView {
  return { id, accountId, host, from, to, active, createdAt: timestamp(createdAt) };
}
