import type { JSX } from "hono/jsx/jsx-runtime";
import type { MonitorView, TrendDayView } from "../../contract/monitors.ts";
import { LISTS, type SizedMonitor } from "../../notices/reports/listings.ts";
import { MOST_NEWS_COUNTED, NEWS_DAYS, type NewsItem, type NewsKind } from "../../notices/reports/news.ts";
import { figure, plural } from "../../rules/wording.ts";
import { Layout } from "../layout.tsx";
import { OutsideLink } from "../outside-link.tsx";
import { Day, Time } from "../time.tsx";
import { ListedLinkRow } from "./link-row.tsx";
import type { ReportQuery, Section, Sections } from "./sections.ts";
import { KIND_NAMES, LIST_WORDING, standingOf } from "./standing.ts";
import { STYLES } from "./styles.ts";
import { TrendChart } from "./trend-chart.tsx";

const NEWS_WORDING: Record<NewsKind, { name: string; none: string; tone: string }> = {
  new: { name: "New problems", none: "Nothing new has gone wrong.", tone: "broken" },
  fixed: { name: "Fixed", none: "Links that work again, or that you take out, show here.", tone: "ok" },
};

const EVENT_NAMES: Record<NewsItem["type"], string> = {
  "link.broken": "Broke",
  "link.dead": "Declared dead",
  "link.unreachable": "Declared unreachable",
  "link.recovered": "Works again since",
  "link.removed": "No longer linked since",
};

interface ReportProps {
  monitor: SizedMonitor;
  view: MonitorView;
  query: ReportQuery;
  sections: Sections;
  /** Empty on a page that shows one list alone. */
  trend: TrendDayView[];
}

export function MonitorReportPage({ monitor, view, query, sections, trend }: ReportProps): JSX.Element {
  return (
    <Layout title={`${standingOf(monitor).headline} · ${monitor.name}`} styles={STYLES}>
      <Heading view={view} />
      <Warnings view={view} />
      <Summary monitor={monitor} show={query.show} trend={trend} />
      <div class="news">
        {sections.news.map((section) => (
          <News section={section} query={query} />
        ))}
      </div>
      {sections.lists.map((section) => (
        <Links section={section} query={query} />
      ))}
      {sections.lists.some(({ count }) => count > 0) && <DismissalHint />}
      {query.show === undefined && <BadgeBox badgeUrl={view.badgeUrl} />}
    </Layout>
  );
}

function Heading({ view }: { view: MonitorView }): JSX.Element {
  const { name, kind, target, schedule, lastRunAt, nextRunAt, running } = view;
  return (
    <div class="report-heading">
      <div>
        <p class="eyebrow">
          {KIND_NAMES[kind]} · {schedule}
        </p>
        <h1 class="url">{name}</h1>
        <p class="muted facts">
          {target !== null && target !== name && <OutsideLink url={target} />}
          {lastRunAt !== null && (
            <span>
              Last run <Time at={lastRunAt} />
            </span>
          )}
          <span>{running ? "Testing links now" : ["Next run ", <Day at={nextRunAt} />]}</span>
        </p>
      </div>
    </div>
  );
}

function Warnings({ view: { sourceError, pausedBecause, cutShort, kind } }: { view: MonitorView }): JSX.Element {
  return (
    <>
      {sourceError !== null && (
        <p class="notice broken url">
          <strong>The last run could not read the {kind}.</strong> {sourceError} Links that were found earlier are still
          watched.
        </p>
      )}
      {pausedBecause !== null && (
        <p class="notice blocked url">
          <strong>Paused.</strong> {pausedBecause}
        </p>
      )}
      {cutShort && (
        <p class="notice blocked">
          <strong>The last run was cut short.</strong> {cutShort.message}
        </p>
      )}
    </>
  );
}

function Summary({
  monitor,
  show,
  trend,
}: Pick<ReportProps, "monitor" | "trend"> & Pick<ReportQuery, "show">): JSX.Element {
  const { counts, sizes } = monitor;
  return (
    <div class="card summary">
      <div class="headline">
        <h2>{standingOf(monitor).headline}</h2>
        <p class="muted">
          {figure(counts.alive)} of {plural(counts.total, "link")} alive
        </p>
      </div>
      <TrendChart trend={trend} />
      <nav class="lists" aria-label="Lists">
        <a href="?" aria-current={show === undefined ? "page" : undefined}>
          <strong>{figure(counts.total)}</strong> <span>Watched</span>
        </a>
        {LISTS.filter((list) => sizes[list] > 0 || list === "dead" || list === "failing" || list === show).map(
          (list) => (
            <a class={LIST_WORDING[list].tone} href={`?show=${list}`} aria-current={show === list ? "page" : undefined}>
              <strong>{figure(sizes[list])}</strong> <span>{LIST_WORDING[list].name}</span>
            </a>
          ),
        )}
      </nav>
    </div>
  );
}

function News({ section, query }: { section: Sections["news"][number]; query: ReportQuery }): JSX.Element {
  const { key, count, items } = section;
  const { name, none, tone } = NEWS_WORDING[key];
  return (
    <section class={`card ${count > 0 ? tone : "skipped"}`} aria-labelledby={key}>
      <div class="title">
        <h2 id={key}>
          {name}{" "}
          <span class="badge">
            {figure(count)}
            {count === MOST_NEWS_COUNTED && "+"}
          </span>
        </h2>
        <p class="muted">Last {NEWS_DAYS} days</p>
      </div>
      {items.length === 0 ? (
        <p class="muted">{none}</p>
      ) : (
        <ul>
          {items.map(({ type, at, url }) => (
            <li>
              <OutsideLink url={url} />
              <span class="muted">
                {EVENT_NAMES[type]} <Day at={at} />
              </span>
            </li>
          ))}
        </ul>
      )}
      <Pager section={section} query={query} />
    </section>
  );
}

function Links({ section, query }: { section: Sections["lists"][number]; query: ReportQuery }): JSX.Element {
  const { key, count, items } = section;
  const { name, meaning, tone } = LIST_WORDING[key];
  return (
    <section class={`group ${tone}`} aria-labelledby={key}>
      <h2 id={key}>
        {name} <span class="badge">{figure(count)}</span>
      </h2>
      <p class="muted">{items.length > 0 ? meaning : "There are none."}</p>
      {items.length > 0 && (
        <ul class="card rows watched">
          {items.map((link) => (
            <ListedLinkRow link={link} list={key} />
          ))}
        </ul>
      )}
      <Pager section={section} query={query} />
    </section>
  );
}

function Pager({
  section: { key, next },
  query,
}: {
  section: Section<string, unknown>;
  query: ReportQuery;
}): JSX.Element {
  const start = `?show=${key}`;
  return (
    <p class="actions">
      {query.show && query.cursor && (
        <a class="button quiet" href={start}>
          Back to the first
        </a>
      )}
      {next && query.show && (
        <a class="button quiet" href={`${start}&${new URLSearchParams({ cursor: next })}`} rel="next">
          Show the next
        </a>
      )}
      {next && !query.show && (
        <a class="button quiet" href={start} aria-describedby={key}>
          Show all
        </a>
      )}
    </p>
  );
}

/** The report opens without a key, so it cannot change anything itself. */
function DismissalHint(): JSX.Element {
  return (
    <p class="muted">
      To hear no more of a link that you know about, dismiss it with <code>doorknock monitors dismiss</code> or through{" "}
      <a href="/docs">the API</a>.
    </p>
  );
}

function BadgeBox({ badgeUrl }: Pick<MonitorView, "badgeUrl">): JSX.Element {
  return (
    <section class="share">
      <h2>
        Badge <img src={new URL(badgeUrl).pathname} alt="This monitor's badge" height="20" />
      </h2>
      <p class="muted">For a README or a footer. It shows no address, and does not lead to this report.</p>
      <div>
        <input readonly aria-label="The badge in Markdown" value={`![Links](${badgeUrl})`} />
      </div>
    </section>
  );
}
