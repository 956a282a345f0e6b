import type { JSX } from "hono/jsx/jsx-runtime";
import type { Seen } from "../../monitors/watched-links.ts";
import type { List, ListedLink } from "../../notices/reports/listings.ts";
import { REASONS } from "../../rules/verdict/reasons.ts";
import { plural } from "../../rules/wording.ts";
import { OutsideLink } from "../outside-link.tsx";
import { LinkName, Suggestions } from "../report/row-parts.tsx";
import { Day, formatDay } from "../time.tsx";
import { VERDICT_NAMES } from "../verdict-badge.tsx";

const PLACES_SHOWN = 3;
const TESTS_SHOWN = 8;
/** In the other lists, a link's health is not why it is listed. */
const SINCE: Partial<Record<List, string>> = {
  broken: "Broken",
  dead: "Dead",
  unreachable: "Unreachable",
  failing: "Failing",
};

export function ListedLinkRow({ link, list }: { link: ListedLink; list: List }): JSX.Element {
  const { url, seen, since, sources, sourceCount } = link;
  const places = sources.slice(0, PLACES_SHOWN);
  return (
    <li>
      <div class="finding">
        <LinkName url={url} sources={sources} />
        {seen && <Finding seen={seen} />}
        {places.length > 0 && (
          <ul class="whereabouts pages">
            {places.map(({ page, line }) => (
              <li>
                On <OutsideLink url={page} />
                {line > 0 && `, line ${line}`}
              </li>
            ))}
            {sourceCount > places.length && <li>and in {plural(sourceCount - places.length, "more place")}</li>}
          </ul>
        )}
      </div>
      <div class="history">
        {seen && <Tests history={seen.history} />}
        {since !== null && SINCE[list] && (
          <span>
            {SINCE[list]} since <Day at={since} />
          </span>
        )}
        {seen && (
          <span>
            Last tested <Day at={seen.checkedAt} />
          </span>
        )}
      </div>
    </li>
  );
}

function Finding({ seen: { reason, evidence, status, suggestions } }: { seen: Seen }): JSX.Element {
  const { message, advice } = REASONS[reason];
  return (
    <>
      <p>
        {message} {evidence} {status !== null && `(HTTP ${status})`}
      </p>
      <p class="muted">{advice}</p>
      {suggestions.length > 0 && (
        <dl>
          <Suggestions suggestions={suggestions} />
        </dl>
      )}
    </>
  );
}

/** The evidence for a link's health: its last tests, oldest first. */
function Tests({ history }: Pick<Seen, "history">): JSX.Element {
  const tests = history
    .slice(0, TESTS_SHOWN)
    .reverse()
    .map(([at, reason]) => {
      const { verdict } = REASONS[reason];
      return { verdict, text: `${formatDay(at)}: ${VERDICT_NAMES[verdict]}` };
    });
  return (
    <span class="tests" role="img" aria-label={`Last tests. ${tests.map(({ text }) => text).join(". ")}`}>
      {tests.map(({ verdict, text }) => (
        <span class={verdict} title={text} />
      ))}
    </span>
  );
}
