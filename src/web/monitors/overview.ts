import { MONITOR_LIMITS, type TrendDayView } from "../../contract/monitors.ts";
import type { SiteView } from "../../contract/sites.ts";
import { listMonitors, type Monitor } from "../../monitors/monitor.ts";
import { addressKey } from "../../monitors/rules/source.ts";
import { worstFirst } from "../../monitors/summary.ts";
import { listTrends } from "../../monitors/trend.ts";
import type { Env } from "../../platform/env.ts";
import { listSites, viewSite } from "../../proofs/sites.ts";

export const OVERVIEW_DAYS = 30;
const MONITORS_A_PAGE = 50;
const SITES_WORST_FIRST: SiteView["state"][] = ["lapsed", "lapsing", "claimed", "proven"];

export interface Overview {
  monitors: Monitor[];
  /** One for each source, since release 0.1.0 let a site be watched twice. */
  distinct: Monitor[];
  /** Those on this page. */
  rows: { monitor: Monitor; trend: TrendDayView[] }[];
  sites: SiteView[];
  page: number;
  pages: number;
}

/** A page beyond the last shows the last. */
export async function loadOverview(env: Env, accountId: string, wantedPage: number): Promise<Overview> {
  const now = Date.now();
  const [listed, sites] = await Promise.all([
    listMonitors(env, accountId, { limit: MONITOR_LIMITS.monitorsPerAccount }),
    listSites(env.DB, accountId),
  ]);
  const monitors = listed.sort(worstFirst);
  const bySource = Map.groupBy(monitors, ({ id, kind, target }) =>
    target === null ? id : `${kind} ${addressKey(target)}`,
  );
  const distinct = [...bySource.values()].flatMap((same) => same.slice(0, 1));
  const pages = Math.max(1, Math.ceil(monitors.length / MONITORS_A_PAGE));
  const page = Math.min(wantedPage, pages);
  const shown = monitors.slice((page - 1) * MONITORS_A_PAGE, page * MONITORS_A_PAGE);
  const ids = shown.map(({ id }) => id);
  const trends = await listTrends(env.DB, ids, OVERVIEW_DAYS, now);
  const rows = shown.map((monitor) => ({ monitor, trend: trends.get(monitor.id) ?? [] }));
  const rankOf = ({ state }: SiteView): number => SITES_WORST_FIRST.indexOf(state);
  const views = sites.map((site) => viewSite(site, now)).sort((a, b) => rankOf(a) - rankOf(b));
  return { monitors, distinct, rows, sites: views, page, pages };
}
