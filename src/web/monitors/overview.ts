import { MONITOR_LIMITS, type TrendDayView } from "../../contract/monitors.ts";
import type { SiteView } from "../../contract/sites.ts";
import { listMonitors } from "../../monitors/monitor.ts";
import { listTrend } from "../../monitors/trend.ts";
import { type SizedMonitor, withListSizes } from "../../notices/reports/listings.ts";
import { listSites, viewSite } from "../../proofs/sites.ts";
import { worstFirst } from "./standing.ts";

export const OVERVIEW_DAYS = 30;
const MONITORS_A_PAGE = 50;
const SITES_WORST_FIRST: SiteView["state"][] = ["lapsed", "lapsing", "claimed", "proven"];

export interface Overview {
  /** All of the account's, and those on this page. */
  monitors: SizedMonitor[];
  rows: { monitor: SizedMonitor; trend: TrendDayView[] }[];
  sites: SiteView[];
  page: number;
  pages: number;
}

/** A page beyond the last shows the last. */
export async function loadOverview(db: D1Database, accountId: string, wantedPage: number): Promise<Overview> {
  const now = Date.now();
  const [listed, sites] = await Promise.all([
    listMonitors(db, accountId, { limit: MONITOR_LIMITS.monitorsPerAccount }),
    listSites(db, accountId),
  ]);
  const monitors = (await withListSizes(db, listed)).sort(worstFirst);
  const pages = Math.max(1, Math.ceil(monitors.length / MONITORS_A_PAGE));
  const page = Math.min(wantedPage, pages);
  const rows = await Promise.all(
    monitors
      .slice((page - 1) * MONITORS_A_PAGE, page * MONITORS_A_PAGE)
      .map(async (monitor) => ({ monitor, trend: await listTrend(db, monitor.id, OVERVIEW_DAYS, now) })),
  );
  const rankOf = ({ state }: SiteView): number => SITES_WORST_FIRST.indexOf(state);
  const views = sites.map((site) => viewSite(site, now)).sort((a, b) => rankOf(a) - rankOf(b));
  return { monitors, rows, sites: views, page, pages };
}
