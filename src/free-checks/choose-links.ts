import { parseAddress, withoutFragment } from "../rules/address/address.ts";
import { findAddressFault } from "../rules/address/guard.ts";
import type { FoundLink, Role } from "../rules/extraction/found-link.ts";
import { verdictOf } from "../rules/verdict/result.ts";

const ROLES: Role[] = ["content", "navigation", "asset"];

/**
 * The `most` links that are best worth checking. First come those that take a request of their own, the article's
 * before menus and assets. Places that are left go to those that are judged at no cost, and then to those that we skip.
 */
export function chooseLinks(links: FoundLink[], pageUrl: string, most: number): FoundLink[] {
  const requested = new Set([withoutFragment(pageUrl)]);
  const [asked, judged, skipped]: [FoundLink[], FoundLink[], FoundLink[]] = [[], [], []];
  for (const link of ROLES.flatMap((role) => links.filter((link) => link.role === role))) {
    const fault = findAddressFault(link.url, []);
    const address = parseAddress(link.url)?.href ?? link.url;
    if (fault) (verdictOf(fault) === "skipped" ? skipped : judged).push(link);
    else (requested.has(address) ? judged : asked).push(link);
    requested.add(address);
  }
  return [...asked, ...judged, ...skipped].slice(0, most);
}
