/** A guided proof: we look for the token again and again by ourselves, and keep what we found instead. */

import { and, eq, inArray, lte, not, sql } from "drizzle-orm";
import { accounts } from "../accounts/tables.ts";
import type { ProofMethod } from "../contract/sites.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { insertSelect, listOf, orm } from "../platform/sql.ts";
import { startTasks, type TaskContext } from "../probe/tasks.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../rules/limits.ts";
import { findProof } from "./find-proof.ts";
import { recordProof } from "./proofs.ts";
import type { Site } from "./sites.ts";
import { proofFindings, proofGuides, sites } from "./tables.ts";

/** The widest first. The WordPress plugin proves its site by itself. */
export const GUIDED_METHODS = ["dns", "meta", "file"] as const satisfies ProofMethod[];

/** The gap to the next look is a quarter of the time since somebody last asked, within these bounds. */
export const LOOKS = { leastGapMs: MINUTE_MS, mostGapMs: 6 * HOUR_MS, lastMs: 14 * DAY_MS } as const;
const ASKING_GAP_MS = 5 * SECOND_MS;
const GUIDES_A_RUN = 200;

declare module "../probe/tasks.ts" {
  interface Tasks {
    "guided-proof": Site;
  }
}

export interface Guide {
  site: Site;
  token: string;
  askedAt: number;
  lookAt: number | null;
  findings: (typeof proofFindings.$inferSelect)[];
}

/** A site that has no guide yet gets one. */
export async function openGuide(db: D1Database, site: Site): Promise<Guide> {
  const [, [guide], findings] = await orm(db).batch([
    orm(db)
      .insert(proofGuides)
      .values({ siteId: site.id, token: randomId("prf"), askedAt: 0 })
      .onConflictDoNothing(),
    orm(db).select().from(proofGuides).where(eq(proofGuides.siteId, site.id)),
    orm(db).select().from(proofFindings).where(eq(proofFindings.siteId, site.id)),
  ]);
  if (!guide) throw new Error("A guide was stored and is not there.");
  return { ...guide, site, findings };
}

/** The site whose guide a token opens. A suspended account's is shut. */
export async function findGuidedSite(db: D1Database, token: string): Promise<Site | undefined> {
  const found = await orm(db)
    .select({ site: sites })
    .from(proofGuides)
    .innerJoin(sites, eq(sites.id, proofGuides.siteId))
    .innerJoin(accounts, eq(accounts.id, sites.accountId))
    .where(and(eq(proofGuides.token, token), not(accounts.isSuspended)))
    .get();
  return found?.site;
}

/** Looks at once, unless somebody has just asked, and then often for a while. */
export async function askForLook(env: Env, site: Site): Promise<void> {
  const now = Date.now();
  const { meta } = await orm(env.DB)
    .update(proofGuides)
    .set({ askedAt: now, lookAt: now + LOOKS.leastGapMs })
    .where(and(eq(proofGuides.siteId, site.id), lte(proofGuides.askedAt, now - ASKING_GAP_MS)));
  if (meta.changes > 0) await startLooks(env, [site]);
}

/** Whether the look that somebody asked for has yet to end. */
export function isLooking({ askedAt, findings }: Guide, now: number): boolean {
  return (
    now - askedAt < MINUTE_MS && findings.filter(({ foundAt }) => foundAt >= askedAt).length < GUIDED_METHODS.length
  );
}

export async function lookForDueProofs(env: Env, now: number): Promise<void> {
  const db = orm(env.DB);
  const waitedMs = sql`(${now} - ${proofGuides.askedAt})`;
  const gapMs = sql`min(max(CAST(${waitedMs} / 4 AS INTEGER), ${LOOKS.leastGapMs}), ${LOOKS.mostGapMs})`;
  // The update is the claim.
  const due = await db
    .update(proofGuides)
    .set({ lookAt: sql`iif(${waitedMs} < ${LOOKS.lastMs}, ${now} + ${gapMs}, NULL)` })
    .where(lte(proofGuides.lookAt, now))
    .orderBy(proofGuides.lookAt)
    .limit(GUIDES_A_RUN)
    .returning({ id: proofGuides.siteId });
  if (due.length === 0) return;
  const found = await db
    .select({ site: sites })
    .from(sites)
    .innerJoin(accounts, eq(accounts.id, sites.accountId))
    .where(and(inArray(sites.id, listOf(due.map(({ id }) => id))), not(accounts.isSuspended)));
  await startLooks(
    env,
    found.map(({ site }) => site),
  );
}

/** Tries one method after another, until one finds the token. */
export async function lookForProof(site: Site, context: TaskContext): Promise<void> {
  const { DB: db } = context.env;
  for (const method of GUIDED_METHODS) {
    const search = await findProof(context, { ...site, method });
    if ("scopes" in search) return recordProof(context.env, site, method, search.scopes);
    const finding = { failure: search.failure, foundAt: Date.now() };
    // The site may have been given up meanwhile.
    await insertSelect(
      db,
      proofFindings,
      { siteId: sites.id, method, ...finding },
      { from: sites, where: eq(sites.id, site.id) },
    ).onConflictDoUpdate({
      target: [proofFindings.siteId, proofFindings.method],
      set: finding,
    });
  }
}

function startLooks(env: Env, due: Site[]): Promise<void> {
  return startTasks(
    env,
    due.map((site) => ({ type: "guided-proof", key: site.id, account: site.accountId, proven: [], input: site })),
  );
}
