import { parseAddress, withoutWww } from "./address.ts";

/** Files that hold no links. They get a status request, and are not counted as pages. */
const LEAF_FILE =
  /\.(?:a?png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|woff2?|ttf|otf|eot|m?js|map|json|webmanifest|wasm|mp[34]|m4[av]|og[gv]|web[am]|wav|mov|avi|pdf|epub|docx?|xlsx?|pptx?|od[tsp]|csv|txt|zip|t?gz|bz2|xz|zst|7z|rar|tar|iso|dmg|exe|msi|deb|rpm|apk|jar|whl)$/i;

const MOST_SEGMENTS = 24;
const MOST_REPEATS = 3;
/** How many pages may follow from one another in a calendar, and in any other numbered series. */
const LONGEST_CALENDAR = 24;
const LONGEST_SERIES = 500;

const ENDS_IN_DATE = /[/=_-](?:1[89]|2\d)\d\d(?:[-/_]?\d\d?){0,2}(?:\/|\.\w+)?$/;
const DATE_PARAMETER = /[?&][\w-]*(?:date|day|week|month|year)\w*=-?\d/i;

/** Whether `url` is on the same site as `start`: its host, with or without `www`, on the same port. */
export function isSameSite(url: string, start: string): boolean {
  const [one, other] = [parseAddress(url), parseAddress(start)];
  if (!one || !other) return false;
  return withoutWww(one.host) === withoutWww(other.host) && new URL(url).port === new URL(start).port;
}

export function kindOfFile(url: string): "leaf" | "stylesheet" | "page" {
  const { pathname } = new URL(url);
  // A wiki's `File:Map.png` is a page about a file.
  if (LEAF_FILE.test(pathname) && !pathname.includes(":")) return "leaf";
  return /\.css$/i.test(pathname) ? "stylesheet" : "page";
}

/** Whether a link looks like one more step in its page's series, such as the next month or the next page. */
export function continuesSeries(page: string, link: string): boolean {
  return page !== link && (shapeOf(page) === shapeOf(link) || (isCalendar(page) && isCalendar(link)));
}

/** How many steps of a series may lead to `url` before it counts as endless. Below zero when it does anyway. */
export function longestRunFor(url: string): number {
  if (hasGrown(url)) return -1;
  return isCalendar(url) ? LONGEST_CALENDAR : LONGEST_SERIES;
}

function hasGrown(url: string): boolean {
  // A relative link on a page that answers to any path makes the path grow, and a careless template the query.
  const { pathname, searchParams } = new URL(url);
  const segments = pathname.split("/").slice(1, -1);
  const names = segments.filter((segment) => !/^(?:\d+|\w)$/.test(segment) || segments.length > MOST_SEGMENTS / 3);
  return segments.length > MOST_SEGMENTS || repeats(names) || repeats([...searchParams].map(String));
}

function repeats(parts: string[]): boolean {
  const counts = new Map<string, number>();
  for (const part of parts) counts.set(part, (counts.get(part) ?? 0) + 1);
  return [...counts.values()].some((count) => count > MOST_REPEATS);
}

function shapeOf(url: string): string {
  return url.replace(/-?\d+/g, "0");
}

function isCalendar(url: string): boolean {
  const { pathname, search } = new URL(url);
  const tail = pathname + search;
  return DATE_PARAMETER.test(search) || (/calendar|\bcal\b/i.test(tail) && /\d/.test(tail)) || isDated(tail);
}

/** `/issues/2019` is a number among others, so a bare year does not count. */
function isDated(tail: string): boolean {
  return /\d{4}[-/_]\d/.test(tail) && ENDS_IN_DATE.test(tail);
}
