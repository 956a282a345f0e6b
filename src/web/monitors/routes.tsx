import { Hono } from "hono";
import { z } from "zod";
import { findAccount } from "../../accounts/accounts.ts";
import type { ApiEnv } from "../../api/router.ts";
import { Problem } from "../../contract/problem.ts";
import { exportPlaces } from "../../monitors/export.ts";
import { mentionMonitors } from "../../monitors/mentions.ts";
import { findMonitorByToken, type Monitor, viewMonitor } from "../../monitors/monitor.ts";
import { listTrends } from "../../monitors/trend.ts";
import { listFollowedMonitorIds } from "../../notices/digests/recipients.ts";
import { findSubscriber, setConsent } from "../../notices/digests/subscribers.ts";
import { findOverviewAccount } from "../../notices/overviews.ts";
import type { Env } from "../../platform/env.ts";
import { serveAssets } from "../assets.ts";
import { parseForm } from "../forms.ts";
import { unlisted } from "../headers.ts";
import { Badge } from "./badge.tsx";
import { loadOverview } from "./overview.ts";
import { OverviewPage } from "./overview-page.tsx";
import { MonitorReportPage } from "./report-page.tsx";
import { isFirstPage, loadSections, ReportQuery } from "./sections.ts";
import { MONITOR_STYLES } from "./styles.ts";
import { SubscriptionPage } from "./subscription-page.tsx";

const TREND_DAYS = 90;
/** A badge on a busy page must not become a query for each reader. */
const BADGE_HEADERS = { "content-type": "image/svg+xml; charset=utf-8", "cache-control": "public, max-age=300" };
const OverviewQuery = z.object({ page: z.coerce.number().int().min(1).catch(1) });

export const monitorPages = new Hono<ApiEnv>()
  .route("/", serveAssets(MONITOR_STYLES))
  .get("/m/:token", unlisted, async (c) => {
    const token = c.req.param("token");
    const monitor = await openMonitor(c.env, "report", token);
    const query = parseForm(ReportQuery, c.req.query());
    const [sections, trends] = await Promise.all([
      loadSections(c.env, monitor, query),
      isFirstPage(query) ? listTrends(c.env.DB, [monitor.id], TREND_DAYS, Date.now()) : null,
    ]);
    const view = viewMonitor(monitor, c.env.PUBLIC_URL);
    return c.html(<MonitorReportPage {...{ view, token, query, sections }} trend={trends?.get(monitor.id) ?? []} />);
  })
  .get("/m/:token/links.csv", unlisted, async (c) => {
    const { id } = await openMonitor(c.env, "report", c.req.param("token"));
    return exportPlaces(c.env, id, { withNotes: false });
  })
  .get("/badge/:file{.+\\.svg}", async (c) => {
    const { summary } = await openMonitor(c.env, "badge", c.req.param("file").replace(/\.svg$/, ""));
    return c.html(<Badge {...summary} />, 200, BADGE_HEADERS);
  })
  .get("/overview/:token", unlisted, async (c) => {
    const account = await findOverviewAccount(c.env.DB, c.req.param("token"));
    if (!account) throw new Problem("not-found", "There is no such overview. Its address may have been revoked.");
    const { page = 1 } = parseForm(OverviewQuery, c.req.query());
    return c.html(<OverviewPage accountName={account.name} overview={await loadOverview(c.env, account.id, page)} />);
  })
  .get("/digest/:token", unlisted, async (c) => {
    const subscriber = await findSubscriber(c.env.DB, "token", c.req.param("token"));
    if (!subscriber) {
      throw new Problem("not-found", "This request has lapsed, or the address was taken off. It gets no reports.");
    }
    return c.html(
      <SubscriptionPage
        subscriber={subscriber}
        monitors={await mentionMonitors(c.env, await listFollowedMonitorIds(c.env.DB, subscriber.id))}
      />,
    );
  })
  // A mail program's own button. RFC 8058 forbids a redirect in reply.
  .post("/digest/:token", async (c) => {
    await setConsent(c.env.DB, c.req.param("token"), "unsubscribed");
    return c.text("You are unsubscribed.");
  })
  .post("/digest/:token/:choice{(?:confirm|unsubscribe)}", async (c) => {
    const { token, choice } = c.req.param();
    await setConsent(c.env.DB, token, choice === "confirm" ? "confirmed" : "unsubscribed");
    return c.redirect(`/digest/${encodeURIComponent(token)}`, 303);
  });

/** A suspended account's pages are shut, as its shared reports are. */
async function openMonitor(env: Env, of: "report" | "badge", token: string): Promise<Monitor> {
  const monitor = await findMonitorByToken(env, of, token);
  const account = monitor && (await findAccount(env.DB, monitor.accountId));
  if (monitor && account && !account.isSuspended) return monitor;
  throw new Problem("not-found", `There is no such ${of}. Its monitor may have been deleted.`);
}
