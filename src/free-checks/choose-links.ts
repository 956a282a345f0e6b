import { parseAddress, withoutFragment } from "../rules/address/address.ts";
import { findAddressFault } from "../rules/address/guard.ts";
import type { FoundLink, Role } from "../rules/extraction/found-link.ts";
import type { Finding } from "../rules/verdict/reasons.ts";
import { verdictOf } from "../rules/verdict/result.ts";

const ROLES: Role[] = ["content", "navigation", "asset"];

/**
 * The `most` links that are best worth checking. Those that are broken without any request are sure of half of them.
 * Next come those that take a request of their own, the article's before menus and assets. Any room left goes to
 * those that are judged at no cost, and then to those that we skip.
 */
export function chooseLinks(
  links: FoundLink[],
  pageUrl: string,
  most: number,
  known = new Map<string, Finding>(),
): FoundLink[] {
  const requested = new Set([withoutFragment(pageUrl)]);
  const [asked, judged, skipped]: [FoundLink[], FoundLink[], FoundLink[]] = [[], [], []];
  const broken: FoundLink[] = [];
  for (const link of ROLES.flatMap((role) => links.filter((link) => link.role === role))) {
    const fault = findAddressFault(link.url, []);
    const address = parseAddress(link.url)?.href ?? link.url;
    const finding = fault ?? known.get(link.url);
    if (finding && verdictOf(finding) === "broken") broken.push(link);
    else if (fault) skipped.push(link);
    else (requested.has(address) ? judged : asked).push(link);
    requested.add(address);
  }
  return [...broken.splice(0, Math.ceil(most / 2)), ...asked, ...broken, ...judged, ...skipped].slice(0, most);
}
