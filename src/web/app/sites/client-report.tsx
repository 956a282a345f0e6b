/** A site's state for the team's client, under the team's name and not ours. */

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { findAccount } from "../../../accounts/accounts.ts";
import type { ApiEnv } from "../../../api/router.ts";
import { SUGGESTION_NAMES } from "../../../contract/formats/report.ts";
import { LISTS_TO_FIX, NEWS, type WatchedLinkView } from "../../../contract/monitors.ts";
import { Problem } from "../../../contract/problem.ts";
import { findMonitorByToken, type Monitor } from "../../../monitors/monitor.ts";
import { monitorOwner } from "../../../monitors/owner.ts";
import { listTrends } from "../../../monitors/trend.ts";
import type { Env } from "../../../platform/env.ts";
import { figure, plural } from "../../../rules/wording.ts";
import { UNNAMED_TEAM } from "../../../teams/sign-up.ts";
import { secret } from "../../headers.ts";
import { Document } from "../../layout.tsx";
import { PLACES_SHOWN } from "../../monitors/link-row.tsx";
import { TrendChart } from "../../monitors/trend-chart.tsx";
import { LIST_WORDING, STATE_TONES } from "../../monitors/wording.ts";
import { OutsideLink } from "../../outside-link.tsx";
import { Day } from "../../time.tsx";
import { APP_HEAD } from "../page.tsx";
import { Badge, CopyButton } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { EVENT_WORDING } from "./history-page.tsx";
import { Figures } from "./list-page.tsx";
import { mayEdit, shortAddress, sitePath } from "./site.ts";

const TREND_DAYS = 90;
const LINKS_SHOWN = 100;
const FIXES_SHOWN = 50;

export function clientReportUrl(publicUrl: string, token: string): string {
  return new URL(`/client/${token}`, publicUrl).href;
}

export const sharedClientReports = new Hono<ApiEnv>().get("/client/:token", secret, async (c) => {
  const site = await findMonitorByToken(c.env, "report", c.req.param("token"));
  const account = site && (await findAccount(c.env.DB, site.accountId));
  if (!site || !account || account.isSuspended)
    throw new Problem("not-found", "There is no such report. Ask whoever sent it for a new address.");
  return c.render(await clientReport(c.env, site, account.name));
});

export async function showClientReport(c: AppContext): Promise<Response> {
  const { site, team } = c.var;
  const tools = (
    <>
      <a href={sitePath(site)}>Back to the site</a>
      {team.role === "owner" && team.name === UNNAMED_TEAM && <a href="/app/team#name">Put your own name on it</a>}
      {mayEdit(c) && (
        <CopyButton text={clientReportUrl(c.env.PUBLIC_URL, site.reportToken)}>Copy a link for the client</CopyButton>
      )}
    </>
  );
  return c.render(await clientReport(c.env, site, team.name, tools));
}

async function clientReport(env: Env, site: Monitor, author: string, tools?: Child): Promise<JSX.Element> {
  const owner = monitorOwner(env, site.id);
  const [trends, toFix, fixed] = await Promise.all([
    listTrends(env.DB, [site.id], TREND_DAYS, Date.now()),
    owner.listLinks({ lists: LISTS_TO_FIX, places: PLACES_SHOWN, limit: LINKS_SHOWN }),
    owner.listNews({ kind: "fixed", limit: FIXES_SHOWN }),
  ]);
  const { summary, counts, lastRunAt } = site;
  return (
    <Document title={`Link report for ${site.name} · ${author}`} {...APP_HEAD}>
      <nav class="report-tools unprinted" aria-label="This report">
        {tools}
        <button class="button quiet scripted" type="button" data-print>
          Print or save as PDF
        </button>
      </nav>
      <main class="client-report">
        <header>
          <strong class="url">{author}</strong>
          <Day at={Date.now()} />
        </header>
        <p class="eyebrow">Link report</p>
        <h1 class="url">{site.name}</h1>
        <p class={`verdict-line ${STATE_TONES[summary.state]}`}>
          <strong>{summary.headline}.</strong>{" "}
          {lastRunAt !== null && (
            <>
              Last checked on <Day at={lastRunAt} />.
            </>
          )}{" "}
          {caveatOf(site)}
        </p>
        <Figures
          figures={{
            "Links watched": figure(counts.total),
            Working: figure(summary.lists.working),
            "To fix": figure(summary.toFix),
            [`Fixed in ${NEWS.days} days`]: figure(fixed.count),
          }}
        />
        {toFix.items.length > 0 && <ToFix links={toFix.items} count={summary.toFix} />}
        {fixed.items.length > 0 && (
          <>
            <h2>Fixed in the last {NEWS.days} days</h2>
            <table class="fixes">
              <tbody>
                {fixed.items.map(({ url, type, at }) => (
                  <tr>
                    <td class="url">{url}</td>
                    <td>
                      {EVENT_WORDING[type].name}, <Day at={at} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Rest count={fixed.count - fixed.items.length} />
          </>
        )}
        <section>
          <h2>Over time</h2>
          <TrendChart trend={trends.get(site.id) ?? []} />
        </section>
      </main>
    </Document>
  );
}

function caveatOf({ kind, awaitsProof, coverage }: Monitor): string {
  if (coverage.isStale) return "The site has not been checked in full lately.";
  if (awaitsProof || kind === "page") return "This covers one page of the site.";
  return coverage.isPartial ? "Part of the site could not be checked." : "";
}

function ToFix({ links, count }: { links: WatchedLinkView[]; count: number }): JSX.Element {
  return (
    <>
      <h2>Links to fix</h2>
      <ol class="to-fix">
        {links.map(({ url, list, message, sources, sourceCount, suggestions: [suggestion] }) => (
          <li>
            <p>
              <strong>{sources[0]?.label && <bdi>{sources[0].label} </bdi>}</strong>
              <OutsideLink url={url} />
            </p>
            <Badge tone={LIST_WORDING[list].tone}>{LIST_WORDING[list].name}</Badge>
            <p class="muted url">
              {message}{" "}
              {sources.length > 0 && `On ${[...new Set(sources.map(({ page }) => shortAddress(page)))].join(", ")}`}
              {sourceCount > sources.length && `, and in ${plural(sourceCount - sources.length, "more place")}`}
            </p>
            {suggestion && (
              <p class="muted">
                {SUGGESTION_NAMES[suggestion.kind]}: <OutsideLink url={suggestion.url} />
              </p>
            )}
          </li>
        ))}
      </ol>
      <Rest count={count - links.length} />
    </>
  );
}

function Rest({ count }: { count: number }): JSX.Element | null {
  return count > 0 ? <p class="muted">And {figure(count)} more.</p> : null;
}
