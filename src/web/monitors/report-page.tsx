import type { JSX } from "hono/jsx/jsx-runtime";
import { monitorReportPath } from "../../contract/monitor-addresses.ts";
import { LISTS, type MonitorView, type TrendDayView } from "../../contract/monitors.ts";
import { figure, plural } from "../../rules/wording.ts";
import { Layout } from "../layout.tsx";
import { OutsideLink } from "../outside-link.tsx";
import { Day, Time } from "../time.tsx";
import { Badge } from "./badge.tsx";
import { Detail, Links, News, Pages } from "./report-sections.tsx";
import { isFirstPage, type ReportQuery, type Sections } from "./sections.ts";
import { STYLES } from "./styles.ts";
import { TrendChart } from "./trend-chart.tsx";
import { KIND_NAMES, LIST_WORDING } from "./wording.ts";

interface ReportProps {
  view: MonitorView;
  token: string;
  query: ReportQuery;
  sections: Sections;
  /** Empty on a page that shows one list alone. */
  trend: TrendDayView[];
}

export function MonitorReportPage({ view, token, query, sections, trend }: ReportProps): JSX.Element {
  const { news = [], lists = [], pages, detail } = sections;
  return (
    <Layout title={`${view.summary.headline} · ${view.name}`} styles={STYLES}>
      <Heading view={view} token={token} />
      <MonitorWarnings view={view} />
      <Summary view={view} query={query} trend={trend} />
      <div class="news">
        {news.map((section) => (
          <News section={section} query={query} />
        ))}
      </div>
      {lists.map((section) => (
        <Links section={section} query={query} />
      ))}
      {pages && <Pages pages={pages} query={query} />}
      {detail && <Detail links={detail} query={query} />}
      {lists.some(({ count }) => count > 0) && <DismissalHint />}
      {isFirstPage(query) && <BadgeBox view={view} />}
    </Layout>
  );
}

function Heading({ view, token }: Pick<ReportProps, "view" | "token">): JSX.Element {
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
      <p class="actions">
        {kind === "site" && view.summary.toFix + view.summary.inDoubt > 0 && (
          <a class="button quiet" href="?show=pages">
            View by page
          </a>
        )}
        <a class="button quiet" href={`${monitorReportPath(token)}/links.csv`} download>
          Download CSV
        </a>
      </p>
    </div>
  );
}

/** Whatever keeps the monitor from vouching for all of its source. */
export function MonitorWarnings({ view }: { view: MonitorView }): JSX.Element {
  const { sourceError, missingLinks, unreadPages, pausedBecause, cutShort, awaitsProof, kind } = view;
  return (
    <>
      {sourceError !== null && (
        <p class="notice broken url">
          <strong>The last run could not read the {kind}.</strong> {sourceError} Links that were found earlier are still
          watched.
        </p>
      )}
      {missingLinks > 0 && (
        <p class="notice blocked">
          <strong>The last run missed over half of the links.</strong> The {kind} may be under maintenance, so we keep
          watching {plural(missingLinks, "missing link")} until a later run agrees.
        </p>
      )}
      {awaitsProof && (
        <p class="notice blocked">
          <strong>Only the first page is watched.</strong> The whole site is crawled once its control is proven.
        </p>
      )}
      {unreadPages > 0 && missingLinks === 0 && sourceError === null && (
        <p class="notice">
          <strong>{plural(unreadPages, "page")} could not be read again.</strong> The links that were found there
          earlier are still watched.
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

function Summary({ view, query, trend }: Pick<ReportProps, "view" | "query" | "trend">): JSX.Element {
  const { counts, summary } = view;
  const { lists } = summary;
  const tiles = LISTS.filter((list) => list === query.show || lists[list] > 0);
  return (
    <div class="card summary">
      <div class="headline">
        <h2>{summary.headline}</h2>
        <p class="muted">
          {figure(lists.working)} of {plural(counts.total, "link")} working
        </p>
      </div>
      <TrendChart trend={trend} />
      <nav class="lists" aria-label="Lists">
        <a href="?" aria-current={isFirstPage(query) ? "page" : undefined}>
          <strong>{figure(counts.total)}</strong> <span>Watched</span>
        </a>
        {tiles.map((list) => (
          <a
            class={LIST_WORDING[list].tone}
            href={`?show=${list}`}
            aria-current={query.show === list ? "page" : undefined}
          >
            <strong>{figure(lists[list])}</strong> <span>{LIST_WORDING[list].name}</span>
          </a>
        ))}
      </nav>
    </div>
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

/** Drawn in place, since a browser may keep the image at its address for five minutes. */
function BadgeBox({ view: { badgeUrl, summary } }: { view: MonitorView }): JSX.Element {
  return (
    <section class="share">
      <h2>
        Badge <Badge {...summary} />
      </h2>
      <p class="muted">For a README or a footer. It shows no address, and does not lead to this report.</p>
      <div>
        <input readonly aria-label="The badge in Markdown" value={`![Links](${badgeUrl})`} />
      </div>
    </section>
  );
}
