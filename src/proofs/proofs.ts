import { timestamp } from "../contract/checks.ts";
import { Problem } from "../contract/problem.ts";
import { stopUnprovenCrawls } from "../crawls/lifecycle.ts";
import { type ErrandContext, sendErrands } from "../jobs.ts";
import { addNotices } from "../notices/notices.ts";
import type { Env } from "../platform/env.ts";
import { pollUntil } from "../platform/poll.ts";
import type { Errand } from "../probe/gate.ts";
import { MINUTE_MS, PROOF } from "../rules/limits.ts";
import type { ProofMethod } from "../rules/proofs.ts";
import { findProof } from "./find-proof.ts";
import { SITE_COLUMNS, type Site } from "./sites.ts";

const SITES_A_RUN = 200;

interface ProofErrand extends Errand {
  kind: "proof";
  site: Site;
  method: ProofMethod;
  isRenewal: boolean;
}

function proofErrand(site: Site, method: ProofMethod, isRenewal: boolean, now: number): ProofErrand {
  const caller = { lane: site.id, account: site.accountId, since: now, proven: [] };
  return {
    kind: "proof",
    key: `${method} ${isRenewal}`,
    url: `https://${site.host}/`,
    caller,
    site,
    method,
    isRenewal,
  };
}

/** Resolves once the site is proven, and otherwise throws what was found instead. */
export async function verifySite(env: Env, site: Site, method: ProofMethod): Promise<void> {
  const now = Date.now();
  await sendErrands(env, [proofErrand(site, method, false, now)]);
  const attempt = await pollUntil(
    () =>
      env.DB.prepare(
        "SELECT attempt_failure AS failure FROM sites WHERE id = ? AND attempt_method = ? AND attempt_at >= ?",
      )
        .bind(site.id, method, now)
        .first<{ failure: string | null }>(),
    MINUTE_MS,
  );
  if (!attempt) throw new Problem("unavailable", "The proof could not be looked for within a minute. Try again.");
  if (attempt.failure !== null) throw new Problem("proof-not-found", attempt.failure);
}

/** A failed attempt by the customer leaves an earlier proof as it is. A failed renewal warns, once. */
export async function seekProof({ site, method, isRenewal }: ProofErrand, context: ErrandContext): Promise<void> {
  const { DB: db } = context.env;
  const search = await findProof(context, { ...site, method });
  const now = Date.now();
  const statements: D1PreparedStatement[] = [];
  if (!isRenewal) {
    const attempt = db.prepare("UPDATE sites SET attempt_method = ?, attempt_at = ?, attempt_failure = ? WHERE id = ?");
    statements.push(attempt.bind(method, now, "failure" in search ? search.failure : null, site.id));
  }
  if ("scopes" in search) {
    statements.push(
      db
        .prepare(
          "UPDATE sites SET method = ?, scopes = ?, proven_until = ?, renew_at = ?, renewal_failure = NULL WHERE id = ?",
        )
        .bind(method, JSON.stringify(search.scopes), now + PROOF.lastsMs, now + PROOF.renewAfterMs, site.id),
    );
  } else if (isRenewal && !search.isOurFault) {
    const { id: siteId, accountId, host, provenUntil } = site;
    const data = { siteId, host, provenUntil: timestamp(provenUntil ?? now), failure: search.failure };
    statements.push(
      db
        .prepare("UPDATE sites SET renewal_failure = ? WHERE id = ? AND proven_until = ?")
        .bind(search.failure, siteId, provenUntil),
    );
    if (site.renewalFailure === null) {
      statements.push(
        addNotices(db, [{ key: `proof.lapsing ${siteId} ${provenUntil}`, accountId, type: "proof.lapsing", data }]),
      );
    }
  }
  if (statements.length > 0) await db.batch(statements);
}

/** Looks for the tokens that are due, and ends the proofs whose time is up. */
export async function renewProofs(env: Env, now: number): Promise<void> {
  const { DB: db } = env;
  // The update is the claim. It also books the next look, which stands unless this one finds the token.
  const { results: due } = await db
    .prepare(
      `UPDATE sites SET renew_at = iif(proven_until > ?1, min(?2, proven_until), ?1 + ${MINUTE_MS})
       WHERE id IN (SELECT id FROM sites WHERE renew_at <= ?1 ORDER BY renew_at LIMIT ?3) RETURNING ${SITE_COLUMNS}`,
    )
    .bind(now, now + PROOF.retryAfterMs, SITES_A_RUN)
    .all<Site & { method: ProofMethod; provenUntil: number }>();
  const current = due.filter((site) => site.provenUntil > now);
  await sendErrands(
    env,
    current.map((site) => proofErrand(site, site.method, true, now)),
  );

  const lapsed = due.filter((site) => site.provenUntil <= now);
  if (lapsed.length === 0) return;
  await stopUnprovenCrawls(
    env,
    lapsed.map((site) => site.accountId),
    now,
  );
  await db.batch([
    addNotices(
      db,
      lapsed.map(({ id: siteId, accountId, host, provenUntil }) => ({
        key: `proof.lapsed ${siteId} ${provenUntil}`,
        accountId,
        type: "proof.lapsed",
        data: { siteId, host },
      })),
    ),
    db
      .prepare("UPDATE sites SET renew_at = NULL WHERE id IN (SELECT value FROM json_each(?)) AND proven_until <= ?")
      .bind(JSON.stringify(lapsed.map((site) => site.id)), now),
  ]);
}
