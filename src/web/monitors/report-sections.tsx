import type { JSX } from "hono/jsx/jsx-runtime";
import type { Page } from "../../api/paging.ts";
import {
  type List,
  type MonitorPageView,
  NEWS,
  type NewsKind,
  type NewsType,
  type WatchedLinkView,
} from "../../contract/monitors.ts";
import type { NewsItem } from "../../monitors/store/events.ts";
import { figure, plural } from "../../rules/wording.ts";
import { OutsideLink } from "../outside-link.tsx";
import { Day } from "../time.tsx";
import { WatchedLinkRow } from "./link-row.tsx";
import { isFirstPage, type ReportQuery, type Section } from "./sections.ts";
import { LIST_WORDING } from "./wording.ts";

const NEWS_WORDING: Record<NewsKind, { name: string; none: string; tone: string }> = {
  new: { name: "Newly confirmed", none: "No problem has been confirmed lately.", tone: "broken" },
  fixed: { name: "Fixed", none: "Links that work again, or that you take out, show here.", tone: "ok" },
};

const EVENT_NAMES: Record<NewsType, string> = {
  "link.broken": "Broke",
  "link.dead": "Declared dead",
  "link.unreachable": "Declared unreachable",
  "link.recovered": "Works again since",
  "link.removed": "No longer linked since",
};

export function News({ section, query }: { section: Section<NewsKind, NewsItem>; query: ReportQuery }): JSX.Element {
  const { key, count, items, next } = section;
  const { name, none, tone } = NEWS_WORDING[key];
  return (
    <section class={`card ${count > 0 ? tone : "skipped"}`} aria-labelledby={key}>
      <div class="title">
        <h2 id={key}>
          {name}{" "}
          <span class="badge">
            {figure(count)}
            {count === NEWS.mostCounted && "+"}
          </span>
        </h2>
        <p class="muted">Last {NEWS.days} days</p>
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
      <Pager start={{ show: key }} next={next} query={query} />
    </section>
  );
}

export function Links({
  section,
  query,
}: {
  section: Section<List, WatchedLinkView>;
  query: ReportQuery;
}): JSX.Element {
  const { key, count, items, next } = section;
  const { name, meaning, tone } = LIST_WORDING[key];
  return (
    <section class={`group ${tone}`} aria-labelledby={key}>
      <h2 id={key}>
        {name} <span class="badge">{figure(count)}</span>
      </h2>
      <p class="muted">{items.length > 0 ? meaning : "There are none."}</p>
      <Rows links={items} />
      <Pager start={{ show: key }} next={next} query={query} />
    </section>
  );
}

export function Pages({ pages, query }: { pages: Page<MonitorPageView>; query: ReportQuery }): JSX.Element {
  return (
    <>
      {pages.items.length === 0 && <p class="notice">No page has a link with a problem.</p>}
      {pages.items.map(({ url, title, problemCount, problems }) => (
        <section class="group broken by-page">
          <h2>
            {title && <bdi>{title}</bdi>} <OutsideLink url={url} />{" "}
            <span class="badge">{plural(problemCount, "problem")}</span>
          </h2>
          <Rows links={problems} withAllPlaces />
          {problemCount > problems.length && (
            <p class="actions">
              <a class="button quiet" href={`?${new URLSearchParams({ page: url })}`}>
                Show all {figure(problemCount)} on this page
              </a>
            </p>
          )}
        </section>
      ))}
      <Pager start={{ show: "pages" }} next={pages.next} query={query} />
    </>
  );
}

export function Detail({ links, query }: { links: Page<WatchedLinkView>; query: ReportQuery }): JSX.Element {
  const { link, page = "" } = query;
  return (
    <section class="group by-page" aria-labelledby="detail">
      <h2 id="detail">
        {link === undefined ? ["Problems on ", <OutsideLink url={page} />] : "Everywhere that this link stands"}
      </h2>
      {links.items.length === 0 && <p class="muted">There are none.</p>}
      <Rows links={links.items} withAllPlaces />
      <Pager start={link === undefined ? { page } : { link }} next={links.next} query={query} />
    </section>
  );
}

function Rows({ links, withAllPlaces }: { links: WatchedLinkView[]; withAllPlaces?: boolean }): JSX.Element | null {
  if (links.length === 0) return null;
  return (
    <ul class="card rows watched">
      {links.map((link) => (
        <WatchedLinkRow link={link} placesUrl={withAllPlaces ? null : undefined}>
          {withAllPlaces && (
            <div>
              <span class={`badge ${LIST_WORDING[link.list].tone}`}>{LIST_WORDING[link.list].name}</span>
            </div>
          )}
        </WatchedLinkRow>
      ))}
    </ul>
  );
}

function Pager({
  start,
  next,
  query,
}: {
  start: Record<string, string>;
  next: string | null;
  query: ReportQuery;
}): JSX.Element {
  const hrefOf = (more = {}): string => `?${new URLSearchParams({ ...start, ...more })}`;
  const isAlone = !isFirstPage(query);
  return (
    <p class="actions">
      {isAlone && query.cursor && (
        <a class="button quiet" href={hrefOf()}>
          Back to the first
        </a>
      )}
      {next && isAlone && (
        <a class="button quiet" href={hrefOf({ cursor: next })} rel="next">
          Show the next
        </a>
      )}
      {next && !isAlone && (
        <a class="button quiet" href={hrefOf()} aria-describedby={start.show}>
          Show all
        </a>
      )}
    </p>
  );
}
