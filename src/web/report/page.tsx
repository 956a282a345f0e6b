import type { JSX } from "hono/jsx/jsx-runtime";
import type { CheckView } from "../../rules/views.ts";
import { figure, plural } from "../../rules/wording.ts";
import script from "../assets/report.asset.js";
import styles from "../assets/report.css";
import type { Asset } from "../assets.ts";
import { Layout } from "../layout.tsx";
import { OutsideLink } from "../outside-link.tsx";
import { Time } from "../time.tsx";
import { countOf, type Filter, GROUPS, type Section } from "./groups.ts";
import { LinkRows } from "./link-row.tsx";
import { headlineOf, neverBegan, Summary } from "./summary.tsx";

export const REPORT_STYLES: Asset = { path: "/assets/report.css", text: styles };
export const REPORT_SCRIPT: Asset = { path: "/assets/report.js", text: script };

const KIND_NAMES: Record<CheckView["kind"], string> = { page: "Page", urls: "List", site: "Site" };
/** A check with long to go is looked at less often, and so is a page that must reload to show news. */
const REFRESH_SECONDS = { usual: 1, longCheck: 10, withoutScript: 5 };
const LONG_CHECK_SECONDS = 120;

interface ReportProps {
  check: CheckView;
  sections: Section[];
  filter: Filter;
  /** The report's own address. */
  url: URL;
  /** For a free check. */
  signupUrl: string | null;
  /** Whether the check waits for the operator's stop to end. */
  isPaused: boolean;
}

export function ReportPage(props: ReportProps): JSX.Element {
  const { check, sections, filter, url } = props;
  const refreshSeconds = refreshSecondsOf(props);
  const head = (
    <>
      <script type="module" src={REPORT_SCRIPT.path} />
      {refreshSeconds && (
        <noscript>
          <meta http-equiv="refresh" content={String(Math.max(refreshSeconds, REFRESH_SECONDS.withoutScript))} />
        </noscript>
      )}
    </>
  );
  return (
    <Layout title={`${headlineOf(check)} · ${check.target ?? "Link report"}`} styles={[REPORT_STYLES]} head={head}>
      <Heading {...props} />
      <div id="live" data-refresh-seconds={refreshSeconds}>
        <Summary check={check} show={filter.show} path={url.pathname} />
        <Notices {...props} />
        {sections.map((section) =>
          neverBegan(check) ? <StartPage links={section.links} /> : <GroupSection {...props} section={section} />,
        )}
      </div>
      <ShareBox {...props} />
    </Layout>
  );
}

function refreshSecondsOf({ check: { state, secondsLeft }, isPaused }: ReportProps): number | undefined {
  if (state !== "running") return undefined;
  return isPaused || (secondsLeft ?? 0) > LONG_CHECK_SECONDS ? REFRESH_SECONDS.longCheck : REFRESH_SECONDS.usual;
}

function Heading({ check, filter: { show }, url }: ReportProps): JSX.Element {
  return (
    <div class="report-heading">
      <div>
        <p class="eyebrow">{KIND_NAMES[check.kind]} report</p>
        <h1>{check.target === null ? "A list of links" : <OutsideLink url={check.target} />}</h1>
        <p class="muted">
          <Time at={check.createdAt} /> · {check.depth === "content" ? "Thorough check, pages read" : "Quick check"}
        </p>
      </div>
      <p class="actions">
        <a class="button quiet" href="#share">
          Share
        </a>
        <a class="button quiet" href={`${url.pathname}/links.csv${show ? `?show=${show}` : ""}`}>
          Download {show && "these as "}CSV
        </a>
      </p>
    </div>
  );
}

function Notices({ check, signupUrl, isPaused }: ReportProps): JSX.Element {
  const { state, leftOut, counts, target } = check;
  return (
    <div class="notices">
      {isPaused && (
        <p class="notice blocked">
          The operator has stopped all requests for now. This check keeps its place, and goes on by itself afterwards.
        </p>
      )}
      {signupUrl && state === "failed" && (
        <p class="notice">
          This has not used up today’s free check.{" "}
          <a href={`/?${new URLSearchParams({ page: target ?? "" })}`}>Go back and try again</a>.
        </p>
      )}
      {signupUrl && leftOut > 0 && (
        <p class="notice">
          <strong>{plural(leftOut, "more link")} left out.</strong> A free check takes {counts.total}, the article’s
          before menus and images. <a href={signupUrl}>Ask for an account</a> to check them all.
        </p>
      )}
      {state === "done" && counts.total === 0 && (
        <p class="notice">We read a page as its server sends it, so links that a script adds later are not seen.</p>
      )}
    </div>
  );
}

/** What the page answered, with its redirects and the advice. It is nobody's link, so it belongs to no group. */
function StartPage({ links }: Pick<Section, "links">): JSX.Element {
  return (
    <section class="group" data-key="start-page">
      <h2>The page itself</h2>
      <p class="muted">None of its links were checked.</p>
      <LinkRows links={links} isOnePage />
    </section>
  );
}

function GroupSection({ check, filter, url, section }: ReportProps & { section: Section }): JSX.Element {
  const { key, links, next } = section;
  const { name, meaning, verdicts } = GROUPS[key];
  const count = countOf(key, check.counts);
  const start = `${url.pathname}?show=${key}`;
  return (
    <section class={`group ${verdicts[0]}`} data-key={key} aria-labelledby={key}>
      <h2 id={key}>
        {name} <span class="badge">{figure(count)}</span>
      </h2>
      <p class="muted">{links.length > 0 ? meaning : `There are none${check.state === "running" ? " so far" : ""}.`}</p>
      <LinkRows links={links} isOnePage={check.kind === "page"} />
      <p class="actions">
        {filter.cursor !== undefined && (
          <a class="button quiet" href={start}>
            Back to the first
          </a>
        )}
        {next && (
          <a class="button quiet" href={`${start}&${new URLSearchParams({ cursor: next })}`} rel="next">
            Show the next of {figure(count)}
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
