import { z } from "zod";
import { Problem } from "../../../contract/problem.ts";
import { monitorOwner } from "../../../monitors/owner.ts";
import { REASONS } from "../../../rules/verdict/reasons.ts";
import { plural } from "../../../rules/wording.ts";
import { WatchedLinkRow } from "../../monitors/link-row.tsx";
import { OutsideLink } from "../../outside-link.tsx";
import { Time } from "../../time.tsx";
import { VerdictBadge } from "../../verdict-badge.tsx";
import { Item, Pager, withQuery } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { SitePage } from "./frame.tsx";
import { LinkActions, LinkState } from "./links-page.tsx";
import { sitePath } from "./site.ts";

const PAGES_A_PAGE = 50;
const LinkQuery = z.object({
  url: z.string().default(""),
  cursor: z.string().optional(),
  rechecked: z.string().optional(),
});

/** One link, with all its tests and places. */
export async function showLink(c: AppContext): Promise<Response> {
  const { site } = c.var;
  const { url, cursor, rechecked } = LinkQuery.parse(c.req.query());
  const owner = monitorOwner(c.env, site.id);
  const [link, places] = await Promise.all([
    owner.findLink(url),
    owner.listPlaces(url, { limit: PAGES_A_PAGE, after: cursor }),
  ]);
  if (!link) throw new Problem("not-found", "This link is no longer on the site, or it is excluded.");
  return c.render(
    <SitePage tab="" seconds={link.rechecking && 1}>
      <ul class="card rows watched">
        <WatchedLinkRow link={{ ...link, sources: link.sources.slice(0, 1) }} placesUrl={null}>
          <div class="row-actions">
            <LinkState link={link} wasRechecked={rechecked !== undefined} />
            <LinkActions c={c} link={link} targetOf={(action) => withQuery(sitePath(site, action), { url })} />
          </div>
        </WatchedLinkRow>
      </ul>
      <div class="columns">
        <section>
          <h2>{link.sourceCount === 0 ? "Where it stands" : `It stands in ${plural(link.sourceCount, "place")}`}</h2>
          {places.items.length === 0 && <p class="muted">It is on your list, and on no page that we read.</p>}
          <ul class="items card">
            {places.items.map(({ page, line, element, label }) => (
              <Item
                id={`${page} ${line}`}
                name={<OutsideLink url={page} />}
                detail={
                  <>
                    Line {line}
                    {element !== "a" && `, in <${element}>`}
                    {label && (
                      <>
                        {" "}
                        · “<bdi>{label}</bdi>”
                      </>
                    )}
                  </>
                }
              />
            ))}
          </ul>
          <Pager next={places.next} />
        </section>
        <section>
          <h2>Its last tests</h2>
          {link.history.length === 0 && <p class="muted">It has not been tested yet.</p>}
          <ul class="items card">
            {link.history.map(({ at, verdict, reason, status }) => (
              <Item
                id={at}
                name={<Time at={at} />}
                detail={`${REASONS[reason].message}${status === null ? "" : ` (HTTP ${status})`}`}
              >
                <VerdictBadge verdict={verdict} />
              </Item>
            ))}
          </ul>
        </section>
      </div>
    </SitePage>,
  );
}
