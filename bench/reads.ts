import { globSync, statSync } from "node:fs";
import { seeded } from "../test/support/random.ts";
import { startService } from "../test/support/service.ts";
import { percentile, round, runCheck, secondsOf } from "./stopwatch.ts";

const [CHECKS, LINKS_A_CHECK] = [50, 20_000];

/** Reads checks at random with a million links stored, one in twelve of them broken. */
export async function measureReads(): Promise<object> {
  const service = await startService();
  const customer = await service.customer();
  const ids: string[] = [];
  while (ids.length < CHECKS) {
    const { id } = await runCheck(customer, { urls: ["mailto:post@post.test"] });
    ids.push(id);
    await service.object("CHECKS", id).sql(
      `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT ?1)
       INSERT INTO links (host, position, inputs, url, verdict, source_count, result, sources)
       SELECT '', n, '[]', format('https://site%d.test/notes/2026/on-the-tide-%d', n % 997, n), iif(n % 12, 'ok', 'broken'), 1,
         json_object('reason', iif(n % 12, 'ok', 'not-found'), 'status', iif(n % 12, 200, 404),
                     'redirects', json_array(), 'checkedAt', 1798761600000),
         json_array(json_object('page', 'https://harbour.test/links', 'line', n, 'element', 'a', 'label', 'On the tide'))
       FROM numbers`,
      LINKS_A_CHECK,
    );
  }

  const random = seeded(1);
  const rows: Record<string, object> = {};
  for (const path of ["", "/links?limit=100", "/links?limit=500", "/links?limit=100&verdict=broken"]) {
    const timesMs: number[] = [];
    while (timesMs.length < 200) {
      const id = ids[Math.floor(random() * CHECKS)];
      timesMs.push(1000 * (await secondsOf(() => customer.must("GET", `/v1/checks/${id}${path}`))));
    }
    rows[`GET /v1/checks/:id${path}`] = {
      medianMs: round(percentile(timesMs, 0.5)),
      p95Ms: round(percentile(timesMs, 0.95)),
    };
  }
  const files = globSync(`${service.stateDir}/{d1,do}/**/*.sqlite`);
  const bytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
  rows.database = { bytesALink: Math.round(bytes / (CHECKS * LINKS_A_CHECK)) };
  await service.stop();
  return rows;
}
