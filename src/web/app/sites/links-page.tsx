import type { JSX } from "hono/jsx/jsx-runtime";
import { MONITOR_LIMITS, type WatchedLinkView } from "../../../contract/monitors.ts";
import { type Monitor, viewMonitor } from "../../../monitors/monitor.ts";
import { sizeOf } from "../../../monitors/summary.ts";
import { figure } from "../../../rules/wording.ts";
import { WatchedLinkRow } from "../../monitors/link-row.tsx";
import { LIST_WORDING } from "../../monitors/wording.ts";
import { OutsideLink } from "../../outside-link.tsx";
import { Form } from "../../posts/form.tsx";
import { Badge, CopyButton, Empty, Pager, Search, withQuery } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { SitePage } from "./frame.tsx";
import { FILTER_KEYS, FILTERS, type LinksQuery, linksPath, loadLinks, queryOf, recheckedIn } from "./links-query.ts";
import { linkPath, mayEdit, sitePath } from "./site.ts";
import { loadRun, RunProgress, SiteNotices } from "./status.tsx";

const BULK_FORM = "chosen";

interface ViewProps {
  c: AppContext;
  query: LinksQuery;
}

export async function showLinks(c: AppContext): Promise<Response> {
  const { site } = c.var;
  const query = queryOf(c);
  const [{ items, next }, run] = await Promise.all([loadLinks(c, query), loadRun(c.env, site)]);
  const isBusy =
    run !== null ||
    (site.coverage.isFirstRun && site.pause === null && site.sourceError === null) ||
    items.some((link) => link.rechecking);
  const { show, text, page } = query;
  return c.render(
    <SitePage tab="" seconds={isBusy && ((run?.check.secondsLeft ?? 0) > 120 ? 5 : 1)}>
      <SiteNotices view={viewMonitor(site, c.env.PUBLIC_URL)} mayEdit={mayEdit(c)} />
      {run && <RunProgress run={run} />}
      {site.counts.total > 0 && (
        <>
          <Filters c={c} query={query} />
          <div class="toolbar">
            <Search label="Address or label" text={text} keep={{ show, page }} />
            <a class="button quiet" href={linksPath(c, { show, text }, "/links.csv")}>
              Download CSV
            </a>
          </div>
          {page && (
            <p class="notice url">
              Only the links on <OutsideLink url={page} />. <a href={linksPath(c, { show, text })}>Show all pages</a>
            </p>
          )}
        </>
      )}
      {items.length > 0 ? (
        <LinkList c={c} query={query} links={items} />
      ) : (
        !(site.counts.total === 0 && (isBusy || site.sourceError !== null)) && (
          <NoLinks c={c} query={query} hasMore={next !== null} />
        )
      )}
      <Pager next={next} path={linksPath(c, { ...query, rechecked: "" })} />
    </SitePage>,
  );
}

function Filters({ c, query: { show, text, page } }: ViewProps): JSX.Element {
  return (
    <nav class="filters" aria-label="Filter">
      {FILTER_KEYS.map((key) => {
        const { name, tone, lists } = FILTERS[key];
        const size = sizeOf(c.var.site.summary.lists, lists);
        return (
          <a
            class={size > 0 ? tone : ""}
            href={linksPath(c, { show: key, text, page })}
            aria-current={key === show ? "page" : undefined}
          >
            <strong>{figure(size)}</strong> <span>{name}</span>
          </a>
        );
      })}
    </nav>
  );
}

function NoLinks({ c, query: { show, text, page }, hasMore }: ViewProps & { hasMore: boolean }): JSX.Element {
  const { site } = c.var;
  if (text || page) {
    return (
      <Empty title={hasMore ? "No match among the first links" : `No match under “${FILTERS[show].name}”`}>
        <p>
          {hasMore ? (
            "Show the next to search on."
          ) : show === "all" ? (
            <a href={sitePath(site)}>End the search</a>
          ) : (
            <a href={linksPath(c, { show: "all", text, page })}>Look in all links</a>
          )}
        </p>
      </Empty>
    );
  }
  return (
    <Empty title={show === "fix" ? site.summary.headline : "There are none"}>
      <p>{show === "fix" ? nextStepFor(site) : <a href={sitePath(site)}>Show the links to fix</a>}</p>
    </Empty>
  );
}

function nextStepFor({ summary, counts, coverage, awaitsProof }: Monitor): string {
  if (coverage.isStale) return "The note above says why, and what to do.";
  if (summary.inDoubt > 0) return `They may only turn robots away. Open them yourself from “${FILTERS.doubt.name}”.`;
  if (counts.total === 0)
    return "We read a page as its server sends it, so links that a script adds later are not seen.";
  if (awaitsProof) return "Its other pages may still have broken links. We crawl them as soon as the site is proven.";
  return "There is nothing for you to do. We keep watching, and a link that breaks shows up here.";
}

function LinkList({ c, query, links }: ViewProps & { links: WatchedLinkView[] }): JSX.Element {
  const rechecked = recheckedIn(query);
  return (
    <div class={mayEdit(c) ? "link-list choosable" : "link-list"}>
      {mayEdit(c) && (
        <label class="select-all scripted">
          <input type="checkbox" form={BULK_FORM} data-select-all /> Select all {figure(links.length)}
        </label>
      )}
      <ul class="card rows watched">
        {links.map((link) => (
          <WatchedLinkRow link={link} placesUrl={linkPath(c.var.site, link.url)}>
            <div class="row-actions">
              {mayEdit(c) && (
                <input type="checkbox" name="url" value={link.url} form={BULK_FORM} aria-label={`Select ${link.url}`} />
              )}
              <LinkState link={link} wasRechecked={rechecked.includes(link.url)} />
              <LinkActions c={c} link={link} targetOf={(action) => linksPath(c, query, action)} />
              <a class="button quiet" href={linkPath(c.var.site, link.url)}>
                Details
              </a>
            </div>
          </WatchedLinkRow>
        ))}
      </ul>
      {mayEdit(c) && <BulkActions c={c} query={query} />}
    </div>
  );
}

export function LinkState({ link, wasRechecked }: { link: WatchedLinkView; wasRechecked: boolean }): JSX.Element {
  const { name, tone } = LIST_WORDING[link.list];
  const outcome = link.verdict === "ok" ? "Rechecked: it works now" : `Rechecked: ${name.toLowerCase()}`;
  return (
    <span class="link-state" aria-live="polite">
      {link.rechecking ? (
        <Badge tone="">Rechecking…</Badge>
      ) : (
        <Badge tone={tone}>{wasRechecked ? outcome : name}</Badge>
      )}
      {link.note && <q class="muted url">{link.note}</q>}
    </span>
  );
}

interface ActionsProps {
  c: AppContext;
  link: WatchedLinkView;
  /** The address that an action posts to. */
  targetOf: (action: string) => string;
}

export function LinkActions({ c, link: { url, dismissed, list, suggestions }, targetOf }: ActionsProps): JSX.Element {
  const chosen = <input type="hidden" name="url" value={url} />;
  return (
    <>
      {suggestions[0] && <CopyButton text={suggestions[0].url}>Copy the replacement</CopyButton>}
      {mayEdit(c) && (
        <>
          <Form action={targetOf(dismissed ? "/restore" : "/recheck")}>
            {chosen}
            <button class="button quiet" type="submit">
              {dismissed ? "Restore" : "Recheck"}
            </button>
          </Form>
          {!dismissed && list !== "working" && (
            <details class="dismiss">
              <summary class="button quiet">Dismiss…</summary>
              <Form action={targetOf("/dismiss")} class="control">
                {chosen}
                <DismissFields />
              </Form>
            </details>
          )}
          <a class="button quiet" href={withQuery(sitePath(c.var.site, "/exclude"), { url })}>
            Exclude…
          </a>
        </>
      )}
    </>
  );
}

function DismissFields(): JSX.Element {
  return (
    <>
      <input
        name="note"
        aria-label="Why it is dismissed"
        placeholder="Why? (optional)"
        maxlength={MONITOR_LIMITS.noteLength}
      />
      <button class="button quiet" type="submit">
        Dismiss
      </button>
    </>
  );
}

/** The styles show it while a link is selected. */
function BulkActions({ c, query }: ViewProps): JSX.Element {
  const areDismissed = query.show === "dismissed";
  return (
    <Form
      action={linksPath(c, query, areDismissed ? "/restore" : "/dismiss")}
      id={BULK_FORM}
      class="bulk card"
      aria-label="The selected links"
    >
      <strong class="selected">selected</strong>
      <div class="control">
        {areDismissed ? (
          <button class="button quiet" type="submit">
            Restore
          </button>
        ) : (
          <DismissFields />
        )}
      </div>
      {!areDismissed && (
        <button class="button quiet" type="submit" formaction={linksPath(c, query, "/recheck")}>
          Recheck
        </button>
      )}
      <button class="button quiet" type="submit" formaction={sitePath(c.var.site, "/exclude")}>
        Exclude…
      </button>
    </Form>
  );
}
