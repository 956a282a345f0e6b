/** Addresses that redirect by design. Their present end is no replacement, however permanent the redirect says it is. */
import { parse } from "tldts";
import { hostOf } from "../address/address.ts";
import { isEdition } from "./redirects.ts";

/** Services and paths whose addresses are meant to outlive the pages that they lead to. */
const PERMALINK_HOST =
  /(?:^|\.)(?:doi\.org|handle\.net|w3id\.org|n2t\.net|identifiers\.org|nbn-resolving\.(?:org|de)|perma\.cc|aka\.ms)$|^(?:purl|hdl|doi|urn|permalink|go)\.[^.]+\./;
const PERMALINK_PATH =
  /\/(?:permalinks?|perma|fwlink|go|ark:|urn:[^/]*|Special:(?:PermanentLink|Redirect))(?:\/|$)|\/10\.\d{4,9}\/|\?(?:p|page_id|curid)=\d+$/i;
const VERSION_ALIAS = /^(?:latest|stable|current|newest|lts|nightly)$/;
/** `v2`, `8.4`, `3.x`, and the ends of `tides@1.2.3` and `tides-1.2.3.zip`. */
const VERSION = /(?<=^|[/@_-])(?:v\d+(?:\.(?:\d+|x))*|\d+(?:\.(?:\d+|x))+|(?<=@)\d+)(?=$|[/._-])/g;
const EDITION_PARAMETER = /^(?:lang|language|locale|hl|gl|lng|country|region|market|mkt)$/i;

export function isMeantToMove(link: URL, end: URL): boolean {
  return leavesPermalink(link, end) || pinsVersion(link, end) || picksEdition(link, end);
}

function leavesPermalink(link: URL, end: URL): boolean {
  const path = link.pathname + link.search;
  if (PERMALINK_HOST.test(hostOf(link))) return !PERMALINK_HOST.test(hostOf(end));
  return PERMALINK_PATH.test(path) && !PERMALINK_PATH.test(end.pathname + end.search);
}

function pinsVersion(link: URL, end: URL): boolean {
  const kept = namesOf(end);
  if (namesOf(link).some((name) => VERSION_ALIAS.test(name) && !kept.includes(name))) return true;
  const [before, after] = [versionsOf(link), versionsOf(end)];
  const added = after.filter((version) => !before.includes(version));
  // From one version to another is a move. From none, or from `v2` to `v2.7`, is today's choice.
  const isNarrower = (version: string): boolean =>
    before.some((wide) => version.startsWith(`${wide.replace(".x", "")}.`));
  return added.some((version) => before.length === 0 || isNarrower(version));
}

function versionsOf(url: URL): string[] {
  return url.pathname.toLowerCase().match(VERSION) ?? [];
}

function picksEdition(link: URL, end: URL): boolean {
  const had = editionsOf(link);
  if (editionsOf(end).some((edition) => !had.includes(edition))) return true;
  // From `shop.com` to `shop.de`.
  const [from, to] = [parse(link.hostname), parse(end.hostname)];
  const country = to.publicSuffix?.split(".").at(-1) ?? "";
  return from.domainWithoutSuffix === to.domainWithoutSuffix && from.domain !== to.domain && isEdition(country);
}

function editionsOf(url: URL): string[] {
  const chosen = [...url.searchParams].filter(([name]) => EDITION_PARAMETER.test(name)).map(([, value]) => value);
  return [...namesOf(url).filter(isEdition), ...chosen];
}

/** The labels of the subdomain, and the names in the path. */
function namesOf(url: URL): string[] {
  const labels = parse(url.hostname).subdomain?.split(".") ?? [];
  return [...labels, ...url.pathname.toLowerCase().split(/[/@.]/)];
}
