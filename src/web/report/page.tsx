import type { JSX } from "hono/jsx/jsx-runtime";
import type { CheckView, Counts } from "../../contract/checks.ts";
import { figure, plural } from "../../rules/wording.ts";
import script from "../assets/report.asset.js";
import styles from "../assets/report.css";
import type { Asset } from "../assets.ts";
import { KeepWatching } from "../keep-watching.tsx";
import { Layout } from "../layout.tsx";
import { OutsideLink } from "../outside-link.tsx";
import type { Signup } from "../signup.ts";
import { Time } from "../time.tsx";
import { countOf, type Filter, filteredPath, GROUPS, type Section } from "./groups.ts";
import { LinkRows, Redirects } from "./link-row.tsx";
import { headlineOf, neverBegan, Summary } from "./summary.tsx";

export const REPORT_STYLES: Asset = { path: "/assets/report.css", text: styles };
export const REPORT_SCRIPT: Asset = { path: "/assets/report.js", text: script };

const KIND_NAMES: Record<CheckView["kind"], string> = { page: "Page", urls: "List", site: "Site", document: "Draft" };
/** A search and a check with long to go are looked at less often, and so is a page that must reload to show news. */
const REFRESH_SECONDS = { usual: 1, slow: 10, withoutScript: 5 };
const LONG_CHECK_SECONDS = 120;
/** Fewer are taken in at a glance. */
const LEAST_LINKS_TO_SEARCH = 10;

interface ReportProps {
  check: CheckView;
  sections: Section[];
  /** Of the links that the search finds, if there is one. */
  counts: Counts;
  /** For a free check that has not used up the day: whether its visitor has tries left. */
  mayTryAgain?: boolean;
  filter: Filter;
  /** The report's own address. */
  url: URL;
  /** For a free check. */
  signup: Signup | null;
  /** Whether the check waits for the operator's stop to end. */
  isPaused: boolean;
}

export function ReportPage(props: ReportProps): JSX.Element {
  const { check } = props;
  const refreshSeconds = refreshSecondsOf(props);
  const head = (
    <>
      <script type="module" src={REPORT_SCRIPT.path} />
      {refreshSeconds && !props.filter.text && (
        <noscript>
          <meta http-equiv="refresh" content={String(Math.max(refreshSeconds, REFRESH_SECONDS.withoutScript))} />
        </noscript>
      )}
    </>
  );
  return (
    <Layout title={`${headlineOf(check)} · ${check.target ?? "Link report"}`} styles={[REPORT_STYLES]} head={head}>
      <Heading {...props} />
      <Findings {...props} />
      {props.signup && check.state !== "failed" && check.target && (
        <KeepWatching page={check.target} signup={props.signup} />
      )}
      <ShareBox {...props} />
    </Layout>
  );
}

/** The part that changes while the check runs. The app shows it too. */
export function Findings(props: ReportProps): JSX.Element {
  const { check, sections, filter, url } = props;
  return (
    <div id="live" data-refresh-seconds={refreshSecondsOf(props)}>
      <Summary check={check} counts={props.counts} filter={filter} path={url.pathname} />
      <Notices {...props} />
      <Search {...props} />
      {neverBegan(check) ? (
        <StartPage links={sections.flatMap(({ links }) => links)} />
      ) : (
        sections
          .filter(({ links }) => !filter.text || links.length > 0)
          .map((section) => <GroupSection {...props} section={section} />)
      )}
    </div>
  );
}

function refreshSecondsOf({ check: { state, secondsLeft }, filter, isPaused }: ReportProps): number | undefined {
  if (state !== "running") return undefined;
  const isSlow = isPaused || Boolean(filter.text) || (secondsLeft ?? 0) > LONG_CHECK_SECONDS;
  return isSlow ? REFRESH_SECONDS.slow : REFRESH_SECONDS.usual;
}

function Heading({ check, filter, url }: ReportProps): JSX.Element {
  const { show, text } = filter;
  return (
    <div class="report-heading">
      <div>
        <p class="eyebrow">{KIND_NAMES[check.kind]} report</p>
        <h1>{check.target === null ? "A list of links" : <OutsideLink url={check.target} />}</h1>
        <p class="muted">
          <Time at={check.createdAt} />
          {check.depth === "status" && " · Statuses only, no pages read"}
          {check.finalUrl !== null && check.finalUrl !== check.target && (
            <>
              {" "}
              · Read at <OutsideLink url={check.finalUrl} />
            </>
          )}
        </p>
      </div>
      <p class="actions">
        {check.kind === "site" && check.counts.broken > 0 && (
          <a class="button quiet" href={`${url.pathname}/pages`}>
            View by page
          </a>
        )}
        <a class="button quiet" href="#share">
          Share
        </a>
        <a class="button quiet" href={filteredPath(`${url.pathname}/links.csv`, { show, text })}>
          Download {(show || text) && "these as "}CSV{check.state === "running" && " (so far)"}
        </a>
      </p>
    </div>
  );
}

function Notices({ check, signup, isPaused, mayTryAgain }: ReportProps): JSX.Element {
  const { state, leftOut, counts, target } = check;
  return (
    <div class="notices">
      {isPaused && (
        <p class="notice blocked">
          The operator has stopped all requests for now. This check keeps its place, and goes on by itself afterwards.
        </p>
      )}
      {mayTryAgain === false && (
        <p class="notice">That was your network’s last try for today. Come back after midnight UTC.</p>
      )}
      {mayTryAgain && (
        <p class="notice">
          This has not used up today’s free check.{" "}
          <a href={`/?${new URLSearchParams({ page: target ?? "" })}`}>Go back and try again</a>.
        </p>
      )}
      {signup && leftOut > 0 && (
        <p class="notice">
          <strong>{plural(leftOut, "more link")} left out.</strong> A free check takes {counts.total}, the article’s
          before menus and images. <a href={signup.url}>{signup.label}</a> to check them all.
        </p>
      )}
      {state === "done" && counts.total === 0 && (
        <p class="notice">We read a page as its server sends it, so links that a script adds later are not seen.</p>
      )}
    </div>
  );
}

function Search({ check, filter: { show, text }, sections, url }: ReportProps): JSX.Element {
  const none = check.state === "running" ? "No link checked so far has" : "No link here has";
  return (
    <search
      class={check.state === "running" && !text ? "needs-script" : undefined}
      hidden={!text && check.counts.total < LEAST_LINKS_TO_SEARCH}
    >
      <form action={url.pathname}>
        {show && <input type="hidden" name="show" value={show} />}
        <input type="search" name="text" value={text} aria-label="Address or label" placeholder="Address or label" />
        <button class="button quiet" type="submit">
          Search
        </button>
      </form>
      {text && (
        <p class="muted url">
          {sections.some(({ links }) => links.length > 0) ? "These links have" : none} “<bdi>{text}</bdi>” in an address
          or label. <a href={filteredPath(url.pathname, { show })}>End the search</a>
        </p>
      )}
    </search>
  );
}

/** Where the page led. It is nobody's link, so it gets no verdict and no advice. */
function StartPage({ links: [page] }: Pick<Section, "links">): JSX.Element {
  return (
    <section class="group" data-key="start-page">
      <h2>The page itself</h2>
      <p class="muted">None of its links were checked.</p>
      {page && page.redirects.length > 0 && (
        <div class="card finding">
          <dl>
            <Redirects link={page} />
          </dl>
        </div>
      )}
    </section>
  );
}

function GroupSection({ check, counts, filter, url, section }: ReportProps & { section: Section }): JSX.Element {
  const { key, links, next } = section;
  const { name, meaning, verdicts } = GROUPS[key];
  const { text } = filter;
  const count = figure(countOf(key, counts));
  const pathTo = (cursor?: string): string => filteredPath(url.pathname, { show: key, text, cursor });
  return (
    <section class={`group ${verdicts[0]}`} data-key={key} aria-labelledby={key}>
      <h2 id={key}>
        {name} <span class="badge">{count}</span>
      </h2>
      <p class="muted">{links.length > 0 ? meaning : `There are none${check.state === "running" ? " so far" : ""}.`}</p>
      <LinkRows
        links={links}
        isOnePage={check.kind === "page" || check.kind === "document"}
        byPagePath={`${url.pathname}/pages`}
        search={text}
      />
      <p class="actions">
        {filter.cursor !== undefined && (
          <a class="button quiet" href={pathTo()}>
            Back to the first
          </a>
        )}
        {next && (
          <a class="button quiet" href={pathTo(next)} rel="next">
            Show more
          </a>
        )}
      </p>
    </section>
  );
}

function ShareBox({ check, url }: ReportProps): JSX.Element {
  return (
    <section class="share" id="share">
      <h2>
        <label for="share-address">Share this report</label>
      </h2>
      <p class="muted">
        Anyone who has this address can read it, and search engines do not list it. It is deleted on{" "}
        <Time at={check.expiresAt} />.
      </p>
      <div>
        <input id="share-address" readonly value={url.href} />
        <button class="button quiet" id="copy" type="button" aria-live="polite" hidden>
          Copy
        </button>
      </div>
    </section>
  );
}
