import type { JSX } from "hono/jsx/jsx-runtime";
import type { LinkView } from "../../contract/checks.ts";
import { describeFinding } from "../../contract/formats/report.ts";
import { plural } from "../../rules/wording.ts";
import { OutsideLink } from "../outside-link.tsx";
import { Time } from "../time.tsx";
import { VerdictBadge } from "../verdict-badge.tsx";
import { Fact, LinkName, Suggestions } from "./row-parts.tsx";

/** A link in a site's footer stands on every page. */
const PLACES_SHOWN = 5;

const MISSING_SUGGESTIONS: Record<LinkView["unsuggested"][number]["kind"], string> = {
  https: "No https twin",
  archive: "No archive copy",
  rewritten: "No new address",
};

interface RowProps {
  link: LinkView;
  /** Then the report's heading already names the page. */
  isOnePage: boolean;
  /** Of the view by page, where the report has one. */
  byPagePath?: string;
  search?: string;
}

export function LinkRows({ links, ...view }: { links: LinkView[] } & Omit<RowProps, "link">): JSX.Element | null {
  if (links.length === 0) return null;
  return (
    <ul class="card rows">
      {links.map((link) => (
        <LinkRow link={link} {...view} />
      ))}
    </ul>
  );
}

/** A link that simply works needs no explaining, and gets a short row. */
function LinkRow({ link, ...view }: RowProps): JSX.Element {
  const { url, verdict, reason, status, sources, redirects, suggestions, unsuggested } = link;
  return (
    <li data-key={url}>
      <div class="verdict">
        <VerdictBadge verdict={verdict} />
        {status !== null && <span>HTTP {status}</span>}
      </div>
      <div class="finding">
        <LinkName url={url} sources={sources} search={view.search} />
        {reason !== "ok" && [<p>{describeFinding(link)}</p>, <p class="muted">{link.advice}</p>]}
        {redirects.length + suggestions.length + unsuggested.length > 0 && (
          <dl>
            {redirects.length > 0 && <Redirects link={link} />}
            <Suggestions suggestions={suggestions} />
            {unsuggested.map(({ kind, why }) => (
              <Fact name={MISSING_SUGGESTIONS[kind]}>{why}</Fact>
            ))}
          </dl>
        )}
        <Whereabouts link={link} {...view} />
      </div>
    </li>
  );
}

/** Each hop's status, and where it led. */
export function Redirects({ link: { redirects, finalUrl } }: { link: LinkView }): JSX.Element {
  return (
    <Fact name="Redirects">
      <ol>
        {redirects.map(({ status }, index) => (
          <li>
            {status} → <span class="url">{redirects[index + 1]?.url ?? finalUrl}</span>
          </li>
        ))}
      </ol>
    </Fact>
  );
}

function Whereabouts({ link, isOnePage, byPagePath }: RowProps): JSX.Element {
  const places = link.sources.slice(0, PLACES_SHOWN);
  const more = link.sourceCount - places.length;
  const rest = plural(more, "more place");
  return (
    <ul class={isOnePage ? "whereabouts" : "whereabouts pages"}>
      {places.map(({ page, line, element }) => (
        <li>
          {!isOnePage && <OutsideLink url={page} />} Line {line}
          {element !== "a" && `, in <${element}>`}
        </li>
      ))}
      {more > 0 && (
        <li>{byPagePath ? <a href={`${byPagePath}?${new URLSearchParams({ link: link.url })}`}>{rest}</a> : rest}</li>
      )}
      <li>
        Checked <Time at={link.checkedAt} />
        {link.cached && ", for an earlier report"}
      </li>
    </ul>
  );
}
