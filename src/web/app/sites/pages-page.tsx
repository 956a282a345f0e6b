import type { JSX } from "hono/jsx/jsx-runtime";
import { z } from "zod";
import type { MonitorPageView } from "../../../contract/monitors.ts";
import { monitorOwner } from "../../../monitors/owner.ts";
import { plural } from "../../../rules/wording.ts";
import { LIST_WORDING } from "../../monitors/wording.ts";
import { OutsideLink } from "../../outside-link.tsx";
import { Badge, CopyButton, Empty, Item, Pager, Search, SearchText } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { SitePage } from "./frame.tsx";
import { linksPath } from "./links-query.ts";
import { linkPath, sitePath } from "./site.ts";

const PAGES_A_PAGE = 20;
const PROBLEMS_SHOWN = 8;
const PagesQuery = z.object({ text: SearchText, cursor: z.string().optional() });

/** The problems as whoever edits the site meets them: a page at a time. */
export async function showPages(c: AppContext): Promise<Response> {
  const { site } = c.var;
  const { text, cursor } = PagesQuery.parse(c.req.query());
  const { items, next } = await monitorOwner(c.env, site.id).listPages({
    withProblems: true,
    search: text,
    limit: PAGES_A_PAGE,
    after: cursor,
  });
  return c.render(
    <SitePage tab="/pages" seconds={false}>
      {(text || items.length > 0) && <Search label="Address of a page" text={text} />}
      {items.map((page) => (
        <PageProblems c={c} page={page} />
      ))}
      {items.length === 0 && (
        <Empty title={text ? "No page with problems matches" : "No page has a known problem"}>
          <p>
            {text ? (
              <a href={sitePath(site, "/pages")}>End the search</a>
            ) : (
              <a href={sitePath(site)}>See the site’s links and state</a>
            )}
          </p>
        </Empty>
      )}
      <Pager next={next} />
    </SitePage>,
  );
}

function PageProblems({ c, page }: { c: AppContext; page: MonitorPageView }): JSX.Element {
  const { url, title, problems, problemCount, linkCount } = page;
  const shown = problems.slice(0, PROBLEMS_SHOWN);
  return (
    <section class="card page-problems" data-key={url}>
      <header>
        <div>
          <h2>
            {title && <bdi>{title} </bdi>}
            <OutsideLink url={url} />
          </h2>
          <p class="muted">
            {plural(problemCount, "problem")} in {plural(linkCount, "link")}
            {problemCount > shown.length && `. These are the first ${shown.length}.`}
          </p>
        </div>
        <a
          class="button quiet"
          href={linksPath(c, { page: url, show: problems.some(({ verdict }) => verdict === "broken") ? "fix" : "all" })}
        >
          Open its links
        </a>
      </header>
      <ul class="items">
        {shown.map(({ url, list, message, sources: [place], suggestions: [suggestion] }) => (
          <Item
            id={url}
            name={<a href={linkPath(c.var.site, url)}>{place?.label ? <bdi>{place.label}</bdi> : url}</a>}
            detail={`Line ${place?.line} · ${place?.label ? `${url} · ` : ""}${message}`}
          >
            {suggestion && <CopyButton text={suggestion.url}>Copy the replacement</CopyButton>}
            <Badge tone={LIST_WORDING[list].tone}>{LIST_WORDING[list].name}</Badge>
          </Item>
        ))}
      </ul>
    </section>
  );
}
