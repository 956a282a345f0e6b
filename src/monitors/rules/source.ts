import type { CheckView } from "../../contract/checks.ts";
import { withoutFragment, withoutWww } from "../../rules/address/address.ts";
import { isExcluded } from "../../rules/address/excludes.ts";
import { findAddressFault } from "../../rules/address/guard.ts";
import { isSameSite } from "../../rules/address/site.ts";

/** Where a monitor's links come from. */
export interface Source {
  kind: CheckView["kind"];
  target: string | null;
  /** Where the target's redirects last ended. */
  readUrl: string | null;
  exclude: readonly string[];
}

/**
 * Whether a run judges the link as it reads the source. A site's own links are left to its crawls, which obey
 * robots.txt and end when the proof lapses. A page's links to itself must not have it read again.
 */
export function isPartOfSource({ kind, target, readUrl }: Source, url: string): boolean {
  if (kind === "site") return isSameSite(url, target ?? "");
  return kind === "page" && withoutFragment(url) === withoutFragment(readUrl ?? target ?? "");
}

export function isOnSourceSite({ target, readUrl }: Source, url: string): boolean {
  return [target, readUrl].some((start) => start !== null && isSameSite(url, start));
}

/** A link on a page that is never tested, and so is not watched. */
export function isIgnored({ exclude }: Source, url: string): boolean {
  return isExcluded(url, exclude) || findAddressFault(url, [])?.reason === "unsupported";
}

/** The same for a page however it is typed: with either scheme, with or without `www` or a last slash. */
export function addressKey(url: string): string {
  const { host, pathname, search } = new URL(url);
  return `${withoutWww(host)}${pathname.replace(/\/$/, "")}${search}`;
}
