import { and, eq, gt, gte, inArray, lte, sql } from "drizzle-orm";
import { timestamp } from "../contract/checks.ts";
import { Problem } from "../contract/problem.ts";
import type { ProofMethod } from "../contract/sites.ts";
import { addNotices } from "../notices/notices.ts";
import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { pollUntil } from "../platform/poll.ts";
import { enqueue } from "../platform/queue.ts";
import { listOf, orm, type Statement, transact } from "../platform/sql.ts";
import { startTasks, type Task, type TaskContext } from "../probe/tasks.ts";
import { MINUTE_MS, PROOF } from "../rules/limits.ts";
import { findProof } from "./find-proof.ts";
import type { Site } from "./sites.ts";
import { proofFindings, proofGuides, sites } from "./tables.ts";

const SITES_A_RUN = 200;

/** Only a site that has been proven is ever due for renewal. */
type OnceProven = Site & { method: ProofMethod; provenUntil: number };

interface ProofSearch {
  site: Site;
  method: ProofMethod;
  isRenewal: boolean;
}

declare module "../probe/tasks.ts" {
  interface Tasks {
    proof: ProofSearch;
  }
}

declare module "../platform/queue.ts" {
  interface Messages {
    proven: { accountId: string };
  }
}

function proofTask(input: ProofSearch): Task<"proof"> {
  const { site, method, isRenewal } = input;
  return { type: "proof", key: `${site.id} ${method} ${isRenewal}`, account: site.accountId, proven: [], input };
}

/** Resolves once the site is proven, and otherwise throws what was found instead. */
export async function verifySite(env: Env, site: Site, method: ProofMethod): Promise<void> {
  const now = Date.now();
  await startTasks(env, [proofTask({ site, method, isRenewal: false })]);
  const attempt = await pollUntil(
    () =>
      orm(env.DB)
        .select({ failure: sites.attemptFailure })
        .from(sites)
        .where(and(eq(sites.id, site.id), eq(sites.attemptMethod, method), gte(sites.attemptAt, now)))
        .get(),
    MINUTE_MS,
  );
  if (!attempt) throw new Problem("unavailable", "The proof could not be looked for within a minute. Try again.");
  if (attempt.failure !== null) throw new Problem("proof-not-found", attempt.failure);
}

/** A failed attempt by the customer leaves an earlier proof as it is. A failed renewal warns, once. */
export async function seekProof({ site, method, isRenewal }: ProofSearch, context: TaskContext): Promise<void> {
  const { DB: db } = context.env;
  const search = await findProof(context, { ...site, method });
  const now = Date.now();
  const isThisSite = eq(sites.id, site.id);
  const statements: Statement[] = [];
  if (!isRenewal) {
    const attempt = {
      attemptMethod: method,
      attemptAt: now,
      attemptFailure: "failure" in search ? search.failure : null,
    };
    statements.push(orm(db).update(sites).set(attempt).where(isThisSite));
  }
  if ("scopes" in search) await recordProof(context.env, site, method, search.scopes);
  else if (isRenewal && !search.isOurFault) {
    const { id: siteId, accountId, host, provenUntil } = site;
    const data = { siteId, host, provenUntil: timestamp(provenUntil ?? now), failure: search.failure };
    statements.push(
      orm(db)
        .update(sites)
        .set({ renewalFailure: search.failure })
        .where(and(isThisSite, eq(sites.provenUntil, provenUntil ?? now))),
    );
    if (site.renewalFailure === null) {
      statements.push(
        addNotices(db, [{ key: `proof.lapsing ${siteId} ${provenUntil}`, accountId, type: "proof.lapsing", data }]),
      );
    }
  }
  await transact(db, statements);
}

/** Ends any guide's looks, and lets what waited for the proof begin. */
export async function recordProof(env: Env, site: Site, method: ProofMethod, scopes: string[]): Promise<void> {
  const db = orm(env.DB);
  const now = Date.now();
  const proof = {
    method,
    scopes,
    provenUntil: now + PROOF.lastsMs,
    renewAt: now + PROOF.renewAfterMs,
    renewalFailure: null,
  };
  await transact(env.DB, [
    db.update(sites).set(proof).where(eq(sites.id, site.id)),
    db.update(proofGuides).set({ lookAt: null }).where(eq(proofGuides.siteId, site.id)),
    db.delete(proofFindings).where(eq(proofFindings.siteId, site.id)),
  ]);
  if ((site.provenUntil ?? 0) > now) return;
  await enqueue(env, "proven", [{ accountId: site.accountId }]).catch((error: unknown) =>
    logError("proof-unannounced", error),
  );
}

/** Looks for the tokens that are due, and ends the proofs whose time is up. `onLapsed` stops what needed them. */
export async function renewProofs(
  env: Env,
  now: number,
  onLapsed: (env: Env, accountIds: string[], now: number) => Promise<void>,
): Promise<void> {
  const { DB: db } = env;
  // The update is the claim. It also books the next look, which stands unless this one finds the token.
  const nextLook = sql`iif(${gt(sites.provenUntil, now)}, min(${now + PROOF.retryAfterMs}, ${sites.provenUntil}), ${now + MINUTE_MS})`;
  const due = (await orm(db)
    .update(sites)
    .set({ renewAt: nextLook })
    .where(lte(sites.renewAt, now))
    .orderBy(sites.renewAt)
    .limit(SITES_A_RUN)
    .returning()) as OnceProven[];
  const current = due.filter((site) => site.provenUntil > now);
  await startTasks(
    env,
    current.map((site) => proofTask({ site, method: site.method, isRenewal: true })),
  );

  const lapsed = due.filter((site) => site.provenUntil <= now);
  if (lapsed.length === 0) return;
  await onLapsed(
    env,
    lapsed.map((site) => site.accountId),
    now,
  );
  await transact(db, [
    addNotices(
      db,
      lapsed.map(({ id: siteId, accountId, host, provenUntil }) => ({
        key: `proof.lapsed ${siteId} ${provenUntil}`,
        accountId,
        type: "proof.lapsed",
        data: { siteId, host },
      })),
    ),
    orm(db)
      .update(sites)
      .set({ renewAt: null })
      .where(and(inArray(sites.id, listOf(lapsed.map((site) => site.id))), lte(sites.provenUntil, now))),
  ]);
}
