import { findErrorSign, mayBeErrorPage } from "./page-signs/error-page.ts";
import { readOutline } from "./page-signs/outline.ts";
import { findParkedSign, mayBeParked } from "./page-signs/parked-page.ts";
import { showsLessThan, skimLabels } from "./page-signs/skim.ts";

export interface DeadPageSign {
  reason: "error-page" | "parked";
  /** One sentence of our own. It never quotes the page. */
  evidence: string;
}

/** A page with less text than this is read whatever its headings say: it may have none. */
const SHORT_PAGE_LENGTH = 1200;
/** The parser's time grows with the square of the nesting, and no error page needs this many tags. */
const MOST_TAGS = 16_000;

/**
 * The sign that an HTML page which answered 2xx is a "not found" page or a parked domain. Doubt gives null.
 * `head` is the start of the page and `url` its final address.
 */
export function findDeadPageSign(head: string, url: string): DeadPageSign | null {
  if (!isWorthReading(head)) return null;
  const page = readOutline(head);
  const address = new URL(url);

  const parked = findParkedSign(page, address);
  if (parked) return { reason: "parked", evidence: parked };
  const missing = findErrorSign(page, address);
  return missing ? { reason: "error-page", evidence: missing } : null;
}

/** Spares most pages the cost of a tree. */
function isWorthReading(html: string): boolean {
  const labels = skimLabels(html);
  const isSuspect = mayBeErrorPage(html, labels) || mayBeParked(labels) || showsLessThan(html, SHORT_PAGE_LENGTH);
  return isSuspect && html.split("<", MOST_TAGS + 1).length <= MOST_TAGS;
}
