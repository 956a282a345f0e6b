import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { List, PlaceView, WatchedLinkView } from "../../contract/monitors.ts";
import { plural } from "../../rules/wording.ts";
import { OutsideLink } from "../outside-link.tsx";
import { LinkName, Suggestions } from "../report/row-parts.tsx";
import { Day, formatDay } from "../time.tsx";
import { VERDICT_NAMES } from "../verdict-badge.tsx";

export const PLACES_SHOWN = 3;
const TESTS_SHOWN = 8;
/** In the other lists, a link's health is not why it is listed. */
const SINCE: Partial<Record<List, string>> = {
  broken: "Broken",
  down: "Down",
  dead: "Dead",
  unconfirmed: "Broken",
  unreachable: "Unreachable",
  unanswered: "No answer",
};

interface RowProps {
  link: WatchedLinkView;
  /** Where all its places are listed. Null where the row is to show the places that it is given, and no others. */
  placesUrl?: string | null;
  /** What can be done about it. */
  children?: Child;
}

export function WatchedLinkRow({ link, placesUrl = placesUrlOf(link), children }: RowProps): JSX.Element {
  const { url, list, since, checkedAt, sources, sourceCount, history } = link;
  const places = placesUrl === null ? sources : sources.slice(0, PLACES_SHOWN);
  return (
    <li data-key={url}>
      <div class="finding">
        <LinkName url={url} sources={sources} />
        <Finding link={link} />
        {places.length > 0 && (
          <ul class="whereabouts pages">
            {places.map((place) => (
              <PlaceItem {...place} />
            ))}
            {placesUrl !== null && sourceCount > places.length && (
              <li>
                <a href={placesUrl}>and in {plural(sourceCount - places.length, "more place")}</a>
              </li>
            )}
          </ul>
        )}
      </div>
      <div class="history">
        {history.length > 0 && <Tests history={history} />}
        {since !== null && SINCE[list] && (
          <span>
            {SINCE[list]} since <Day at={since} />
          </span>
        )}
        {checkedAt !== null && (
          <span>
            Last tested <Day at={checkedAt} />
          </span>
        )}
      </div>
      {children}
    </li>
  );
}

function placesUrlOf({ url }: WatchedLinkView): string {
  return `?${new URLSearchParams({ link: url })}`;
}

function PlaceItem({ page, line }: PlaceView): JSX.Element {
  return (
    <li>
      On <OutsideLink url={page} />
      {line > 0 && `, line ${line}`}
    </li>
  );
}

function Finding({ link: { message, advice, evidence, status, suggestions } }: RowProps): JSX.Element | null {
  if (message === null) return null;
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
function Tests({ history }: Pick<WatchedLinkView, "history">): JSX.Element {
  const tests = history
    .slice(0, TESTS_SHOWN)
    .reverse()
    .map(({ at, verdict }) => ({ verdict, text: `${formatDay(at)}: ${VERDICT_NAMES[verdict]}` }));
  return (
    <span class="tests" role="img" aria-label={`Last tests. ${tests.map(({ text }) => text).join(". ")}`}>
      {tests.map(({ verdict, text }) => (
        <span class={verdict} title={text} />
      ))}
    </span>
  );
}
