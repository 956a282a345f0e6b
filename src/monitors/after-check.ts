import { and, inArray, ne, sql } from "drizzle-orm";
import type { Check } from "../checks/check.ts";
import { listLinks, MOST_LINKS_A_PAGE } from "../checks/read.ts";
import type { Env } from "../platform/env.ts";
import { listOf, orm, transact } from "../platform/sql.ts";
import { holdsFor, storeHealthRecords } from "./health-records.ts";
import { monitorOwner } from "./owner.ts";
import { mayHoldSecret, recordTest, resultOf } from "./rules/counting.ts";
import { healthRecords, watches } from "./tables.ts";
import { advanceSoon, MONITORS_A_MINUTE, wakeWatchers } from "./waking.ts";

/** A monitor's own check brings its next step. Any other may have found that a watched link works again. */
export async function afterCheck(env: Env, check: Check): Promise<void> {
  const { monitorId } = check.terms;
  if (monitorId !== undefined) await monitorOwner(env, monitorId).advance();
  else if (check.counts.ok > 0) await reviveLinks(env, check);
}

/**
 * An ok from a check on demand makes a watched link alive again. Its failures count for nothing, so that nobody can
 * hurry a death. With nothing to revive, this writes no row.
 */
async function reviveLinks(env: Env, check: Check): Promise<void> {
  const { DB: db } = env;
  const accountId = check.accountId ?? "";
  for (let after: string | undefined = ""; after !== undefined; ) {
    const links = await listLinks(env, check, { verdicts: ["ok"], limit: MOST_LINKS_A_PAGE, after });
    after = links[MOST_LINKS_A_PAGE - 1]?.url;
    const fresh = new Map(links.filter((link) => !link.cached).map((link) => [link.url, resultOf(link)]));
    const ailing = await orm(db)
      .select()
      .from(healthRecords)
      .where(
        and(
          inArray(healthRecords.url, listOf([...fresh.keys()])),
          // A page that was read also vouches for its status, but not the other way round.
          inArray(healthRecords.depth, ["status", check.terms.depth]),
          holdsFor(accountId),
          ne(sql`${healthRecords.health} ->> 'state'`, "alive"),
        ),
      );
    const revived = ailing.flatMap((before) => {
      const { url, depth, checkedAt } = before;
      const result = fresh.get(url);
      if (!result || result.checkedAt <= checkedAt || (accountId === "" && mayHoldSecret(url, result))) return [];
      return recordTest({ accountId, depth }, { url, result }, before, "success");
    });
    if (revived.length === 0) continue;
    const urls = revived.map(({ url }) => url);
    await transact(db, [...storeHealthRecords(db, revived), ...wakeWatchers(db, urls, "", Date.now())]);
    const watchers = await orm(db)
      .selectDistinct({ id: watches.monitorId })
      .from(watches)
      .where(inArray(watches.url, listOf(urls)))
      .limit(MONITORS_A_MINUTE);
    await advanceSoon(
      env,
      watchers.map(({ id }) => id),
    );
  }
}
