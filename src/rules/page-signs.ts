import { findErrorSign, mayBeErrorPage } from "./page-signs/error-page.ts";
import { findFormSign, mayBeForm } from "./page-signs/form-page.ts";
import { claimsToBeHome, findHomeSign } from "./page-signs/home-page.ts";
import { readOutline } from "./page-signs/outline.ts";
import { findParkedSign, mayBeParked } from "./page-signs/parked-page.ts";
import { showsLessThan, skimLabels } from "./page-signs/skim.ts";
import { toWords } from "./page-signs/words.ts";
import type { Finding } from "./verdict/reasons.ts";

/** A page with less text than this is read whatever its headings say: it may have none. */
const SHORT_PAGE_LENGTH = 1200;
/** Menus and notices alone seldom come to this much text. */
const LONG_PAGE_LENGTH = 3000;
/** The parser's time grows with the square of the nesting, and no error page needs this many tags. */
const MOST_TAGS = 16_000;

/** Whether the start of a page already shows it to be alive, so that the rest need not be read. */
export function isPlainlyAlive(start: string, url: string): boolean {
  return /<h[12]\b/i.test(start) && !showsLessThan(start, LONG_PAGE_LENGTH) && !isSuspect(start, new URL(url));
}

/**
 * The sign that an HTML page which answered 2xx is not the one that was linked: it is a "not found" page, a parked
 * domain, a login, a consent form or the home page. Doubt gives null. `head` is the start of the page and `url` its
 * final address. The evidence is a sentence of our own, and never quotes the page.
 */
export function findDeadPageSign(head: string, url: string): Finding | null {
  const address = new URL(url);
  // This spares most pages the cost of a tree.
  if (!showsLessThan(head, SHORT_PAGE_LENGTH) && !isSuspect(head, address)) return null;
  if (head.split("<", MOST_TAGS + 1).length > MOST_TAGS) return null;
  const page = readOutline(head);

  const parked = findParkedSign(page, address);
  if (parked) return { reason: "parked", evidence: parked };
  const missing = findErrorSign(page, address);
  if (missing) return { reason: "error-page", evidence: missing };
  return findFormSign(page, head, address) ?? findHomeSign(page, head, address);
}

function isSuspect(html: string, url: URL): boolean {
  const labels = toWords(skimLabels(html));
  return mayBeErrorPage(html, labels) || mayBeParked(labels) || mayBeForm(labels) || claimsToBeHome(html, url);
}
