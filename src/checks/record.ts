import { recordSpending } from "../accounts/host-spending.ts";
import { chunks } from "../platform/chunks.ts";
import type { Env } from "../platform/env.ts";
import type { Keep, Report } from "../probe/gate.ts";
import { VERDICTS } from "../rules/verdict/reasons.ts";
import { type Result, verdictOf } from "../rules/verdict/result.ts";
import { QUERY_LIMIT } from "./add-links.ts";
import { storeAnswers } from "./answers.ts";
import { concludeChecks } from "./conclude.ts";

type Settled = Extract<Report, { kind: "settled" }>;

export function settled(checkId: string, url: string, result: Result, keep?: Keep): Settled {
  return { kind: "settled", checkId, url, result, keep };
}

/** Writes what gates report, in bulk. A link keeps its first result, so a repeated report changes nothing. */
export async function recordReports(env: Env, reports: Report[]): Promise<void> {
  const { DB: db } = env;
  for (const chunk of chunks(reports, QUERY_LIMIT)) {
    const now = Date.now();
    const results = chunk.filter((report) => report.kind === "settled");
    const spent = chunk.filter((report) => report.kind === "spent");
    const holding = chunk.filter((report) => report.kind === "holding").map((report) => report.lane);
    const answers = results.flatMap(({ keep, result }) => (keep ? [{ keep, result }] : []));
    const [counted] = await db.batch<{ id?: string; pending?: number }>([
      ...(results.length > 0 ? settleLinks(db, results, now) : []),
      ...(answers.length > 0 ? storeAnswers(db, answers) : []),
      ...(spent.length > 0 ? [recordSpending(db, spent, now)] : []),
      ...(holding.length > 0 ? [noteHolding(db, holding, now)] : []),
    ]);
    await concludeChecks(env, counted?.results.flatMap(({ id, pending }) => (id && pending === 0 ? id : [])) ?? []);
  }
}

/** The counts are taken from the links that are still pending, in the transaction that then settles them. */
function settleLinks(db: D1Database, results: Settled[], now: number): D1PreparedStatement[] {
  const distinct = new Map(results.map((one) => [`${one.checkId} ${one.url}`, one]));
  const rows = JSON.stringify(
    [...distinct.values()].map(({ checkId, url, result }) => [checkId, url, verdictOf(result), result]),
  );
  const arrivals = `json_each(?1) CROSS JOIN links ON check_id = value ->> 0 AND url = value ->> 1
                    WHERE links.verdict IS NULL`;
  return [
    db
      .prepare(
        `UPDATE checks SET moved_at = ?2, resends = 0, ${VERDICTS.map((name) => `${name} = ${name} + more_${name}`)}
         FROM (SELECT check_id, ${VERDICTS.map((name) => `sum(value ->> 2 = '${name}') AS more_${name}`)}
               FROM ${arrivals} GROUP BY check_id)
         WHERE id = check_id AND state = 'running'
         RETURNING id, pending`,
      )
      .bind(rows, now),
    db
      .prepare(
        `UPDATE links SET verdict = arrival.verdict, result = arrival.result
         FROM (SELECT check_id, url, value ->> 2 AS verdict, value -> 3 AS result FROM ${arrivals}
               AND EXISTS (SELECT 1 FROM checks WHERE checks.id = check_id AND state = 'running')) AS arrival
         WHERE links.check_id = arrival.check_id AND links.url = arrival.url`,
      )
      .bind(rows),
  ];
}

function noteHolding(db: D1Database, checkIds: string[], now: number): D1PreparedStatement {
  return db
    .prepare("UPDATE checks SET moved_at = ? WHERE id IN (SELECT value FROM json_each(?)) AND state = 'running'")
    .bind(now, JSON.stringify(checkIds));
}
