import { and, asc, desc, eq, getTableColumns, inArray, lt, ne, type SQL, sql } from "drizzle-orm";
import { accounts } from "../accounts/tables.ts";
import { type RewriteView, timestamp } from "../contract/checks.ts";
import { invalidField, Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { insertSelect, listOf, orm } from "../platform/sql.ts";
import { mayCrawl, provenScopes, requireProof } from "../proofs/proven.ts";
import { findPatternFault, oldHostOf, type RewritePattern } from "./rewrites.ts";
import { rewrites } from "./tables.ts";

export const PATTERNS_AN_ACCOUNT = 500;

/** An account's id, or null for the operator, who needs no proof and can see and remove anyone's patterns. */
type Author = string | null;

type Pattern = typeof rewrites.$inferSelect;

/** Adding the same old address again changes its new one. */
export async function addPattern(env: Env, author: Author, { from, to }: RewritePattern): Promise<RewriteView> {
  const fault = findPatternFault(from, to);
  if (fault) throw invalidField(fault.field, fault.message);
  const host = oldHostOf(from);
  if (author !== null) await requireProof(env, author, `http://${host}/`);
  const pattern = { id: randomId("rwr"), accountId: author, host, from, to, createdAt: Date.now() };
  const others = orm(env.DB).$count(rewrites, and(ownedBy(author), ne(rewrites.from, from)));
  const [stored] = await insertSelect(env.DB, rewrites, pattern, {
    where: author === null ? undefined : lt(others, PATTERNS_AN_ACCOUNT),
  })
    .onConflictDoUpdate({
      target: [rewrites.host, rewrites.from, sql`coalesce(${rewrites.accountId}, '')`],
      set: { to },
    })
    .returning();
  if (stored) return viewPattern(stored, true);
  const message = `An account has at most ${PATTERNS_AN_ACCOUNT} patterns. Remove one, or cover more with a *.`;
  throw new Problem("over-limit", message, { limit: "patterns" });
}

/** By host, from just after the pattern with that host and id. */
export async function listPatterns(
  env: Env,
  author: Author,
  { limit, after = ["", ""] }: { limit: number; after?: [host: string, id: string] },
): Promise<RewriteView[]> {
  const isAfter = sql`${[rewrites.host, rewrites.id]} > ${after}`;
  return selectPatterns(env, and(ownedBy(author), isAfter), [asc(rewrites.host), asc(rewrites.id)], limit);
}

export async function removePattern(db: D1Database, author: Author, id: string): Promise<void> {
  const { meta } = await orm(db)
    .delete(rewrites)
    .where(and(ownedBy(author), eq(rewrites.id, id)));
  if (meta.changes === 0) throw new Problem("not-found", "You have no pattern with this id.");
}

/** Anyone's patterns for the host of `url`. The one that spells out the most comes first. */
export async function listPatternsInForce(env: Env, url: string): Promise<RewritePattern[]> {
  const spelledOut = sql`length(replace(replace(replace(${rewrites.from}, '*', ''), 'https://', ''), 'http://', ''))`;
  const patterns = await selectPatterns(env, eq(rewrites.host, oldHostOf(url)), [
    desc(spelledOut),
    desc(rewrites.createdAt),
  ]);
  return patterns.filter((pattern) => pattern.active);
}

function ownedBy(author: Author): SQL | undefined {
  return author === null ? undefined : eq(rewrites.accountId, author);
}

/** A customer's pattern lapses with the proof, and comes back with it. */
async function selectPatterns(
  env: Env,
  which: SQL | undefined,
  order: SQL[],
  limit = Number.MAX_SAFE_INTEGER,
): Promise<RewriteView[]> {
  const rows = await orm(env.DB)
    .select({ ...getTableColumns(rewrites), isSuspended: accounts.isSuspended })
    .from(rewrites)
    .leftJoin(accounts, eq(accounts.id, rewrites.accountId))
    .where(which)
    .orderBy(...order)
    .limit(limit);
  const proven = new Map<Author, string[]>();
  for (const author of new Set(rows.map((row) => row.accountId))) {
    proven.set(author, await provenScopes(env.DB, author, Date.now()));
  }
  const isInForce = ({ accountId, isSuspended, host }: (typeof rows)[number]): boolean =>
    accountId === null || (!isSuspended && mayCrawl(env, proven.get(accountId) ?? [], `http://${host}/`));
  return rows.map((row) => viewPattern(row, isInForce(row)));
}

function viewPattern({ id, accountId, host, from, to, createdAt }: Pattern, active: boolean): RewriteView {
  return { id, accountId, host, from, to, active, createdAt: timestamp(createdAt) };
}

/** Those of the hosts, as `oldHostOf` spells them, that anyone has a pattern for. */
export async function findHostsWithPatterns(db: D1Database, hosts: string[]): Promise<string[]> {
  const rows = await orm(db)
    .selectDistinct({ host: rewrites.host })
    .from(rewrites)
    .where(inArray(rewrites.host, listOf(hosts)));
  return rows.map((row) => row.host);
}
