import type { JSX } from "hono/jsx/jsx-runtime";
import { monitorReportPath } from "../../contract/monitor-addresses.ts";
import { PROBLEM_LISTS } from "../../contract/monitors.ts";
import type { SiteView } from "../../contract/sites.ts";
import type { Monitor } from "../../monitors/monitor.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";
import { figure, plural } from "../../rules/wording.ts";
import { Layout } from "../layout.tsx";
import { Day } from "../time.tsx";
import { OVERVIEW_DAYS, type Overview } from "./overview.ts";
import { STYLES } from "./styles.ts";
import { Bars } from "./trend-chart.tsx";
import { describeList, KIND_NAMES, LIST_WORDING, STATE_TONES } from "./wording.ts";

const SITE_WORDING: Record<SiteView["state"], { name: string; tone: Verdict; when: string }> = {
  lapsed: { name: "Lapsed", tone: "broken", when: "Crawls stopped on" },
  lapsing: { name: "Lapsing", tone: "blocked", when: "The proof is missing. Crawls stop on" },
  claimed: { name: "Not proven", tone: "skipped", when: "Put the token in place, and verify it." },
  proven: { name: "Proven", tone: "ok", when: "Renews itself before" },
};

export function OverviewPage({ accountName, overview }: { accountName: string; overview: Overview }): JSX.Element {
  const { monitors, distinct, rows, sites } = overview;
  return (
    <Layout title={`Overview · ${accountName}`} styles={STYLES}>
      <div class="report-heading">
        <div>
          <p class="eyebrow">Overview</p>
          <h1 class="url">{accountName}</h1>
        </div>
      </div>
      <ProofWarning sites={sites} />
      {monitors.length === 0 ? (
        <p class="notice">
          Nothing is watched yet. Add a monitor with <code>POST /v1/monitors</code>: see <a href="/docs">the API</a>.
        </p>
      ) : (
        <>
          <Totals headline={headlineOf(monitors)} monitors={distinct} />
          <section class="group" aria-labelledby="monitors">
            <h2 id="monitors">Monitors</h2>
            <p class="muted">Worst first. The bars show each one’s problems in the last {OVERVIEW_DAYS} days.</p>
            <ul class="card rows monitors">
              {rows.map((row) => (
                <MonitorRow {...row} />
              ))}
            </ul>
            <Pager {...overview} />
          </section>
        </>
      )}
      {sites.length > 0 && <Sites sites={sites} />}
    </Layout>
  );
}

function headlineOf(monitors: Monitor[]): string {
  const troubled = monitors.filter(({ summary }) => summary.needsAttention).length;
  if (troubled > 0)
    return `${troubled} of ${plural(monitors.length, "monitor")} need${troubled === 1 ? "s" : ""} attention`;
  return monitors.every(({ summary }) => summary.state === "ok")
    ? "No monitor needs attention"
    : "No problem found so far";
}

function ProofWarning({ sites }: Pick<Overview, "sites">): JSX.Element | null {
  const missing = sites.filter(({ state }) => state === "lapsed" || state === "lapsing");
  if (!missing[0]) return null;
  return (
    <p class={`notice url ${SITE_WORDING[missing[0].state].tone}`}>
      <strong>
        The proof of control is missing for {missing[0].host}
        {missing.length > 1 && ` and ${plural(missing.length - 1, "more site")}`}.
      </strong>{" "}
      A site is crawled only while its proof holds. <a href="#sites">See the sites</a>
    </p>
  );
}

function Totals({ headline, monitors }: { headline: string; monitors: Monitor[] }): JSX.Element {
  const figures: [name: string, tone: Verdict | undefined, countOf: (monitor: Monitor) => number][] = [
    ["Links to fix", "broken", ({ summary }) => summary.toFix],
    ["In doubt", "blocked", ({ summary }) => summary.inDoubt],
    ["Working", "ok", ({ lists }) => lists.working],
    ["Watched", undefined, ({ counts }) => counts.total],
  ];
  return (
    <div class="card summary">
      <div class="headline">
        <h2>{headline}</h2>
      </div>
      <dl class="totals">
        {figures.map(([name, tone, countOf]) => (
          <div class={tone}>
            <dt>{name}</dt>
            <dd>{figure(monitors.reduce((sum, monitor) => sum + countOf(monitor), 0))}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function MonitorRow({ monitor, trend }: Overview["rows"][number]): JSX.Element {
  const { name, kind, schedule, reportToken, counts, lists, summary, sourceError, missingLinks, pause, lastRunAt } =
    monitor;
  const problems = PROBLEM_LISTS.filter((list) => lists[list] > 0);
  return (
    <li>
      <div>
        <a class="url" href={monitorReportPath(reportToken)}>
          {name}
        </a>
        <p class="muted">
          {KIND_NAMES[kind]} · {plural(counts.total, "link")} · {schedule}
          {lastRunAt !== null && [" · ran ", <Day at={lastRunAt} />]}
        </p>
      </div>
      <p class="problems">
        {sourceError !== null && <span class="badge broken solid">cannot be read</span>}
        {missingLinks > 0 && <span class="badge blocked solid">{plural(missingLinks, "link")} missing</span>}
        {pause !== null && <span class="badge blocked solid">paused</span>}
        {problems.map((list) => (
          <span class={`badge ${LIST_WORDING[list].tone}`}>{describeList(list, lists[list])}</span>
        ))}
        {problems.length === 0 && summary.state !== "stale" && (
          <span class={`badge ${STATE_TONES[summary.state]}`}>{summary.label}</span>
        )}
      </p>
      {trend.length > 0 && <Bars trend={trend} isSmall />}
    </li>
  );
}

function Pager({ page, pages }: Overview): JSX.Element {
  return (
    <p class="actions">
      {page > 1 && (
        <a class="button quiet" href={`?page=${page - 1}`} rel="prev">
          Back to page {page - 1}
        </a>
      )}
      {page < pages && (
        <a class="button quiet" href={`?page=${page + 1}`} rel="next">
          Show page {page + 1} of {pages}
        </a>
      )}
    </p>
  );
}

function Sites({ sites }: Pick<Overview, "sites">): JSX.Element {
  return (
    <section class="group" aria-labelledby="sites">
      <h2 id="sites">Sites</h2>
      <p class="muted">The hosts that you have claimed, and their proofs of control.</p>
      <ul class="card rows sites">
        {sites.map(({ host, state, provenUntil, failure }) => (
          <li>
            <strong class="url">{host}</strong>
            <span class={`badge ${SITE_WORDING[state].tone}`}>{SITE_WORDING[state].name}</span>
            <p class="muted url">
              {SITE_WORDING[state].when} {provenUntil !== null && [<Day at={provenUntil} />, "."]} {failure}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
