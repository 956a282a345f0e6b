/** Asks the service how a page's links are. The bot requests no link itself. */

import { twinOf } from "../../src/rules/address/address.ts";
import { DAY_MS } from "../../src/rules/limits.ts";
import type { LinkHealthView, LinkView, Service } from "./service.ts";
import { pageKey } from "./wikitext/addresses.ts";
import type { Condition } from "./wikitext/changes.ts";
import type { Mention } from "./wikitext/mentions.ts";

/** The links that the wiki's monitor has found dead or unreachable, by address. */
export type Failing = ReadonlyMap<string, LinkHealthView>;

export async function failingAmong(service: Pick<Service, "healthOf">, links: readonly string[]): Promise<Failing> {
  const failing = (await service.healthOf(links)).filter(({ health }) => health === "dead" || health === "unreachable");
  return new Map(failing.map((link) => [link.url, link]));
}

/** Holds the links whose condition is certain. Each is checked today, whatever its health says. */
export async function conditionsOf(
  service: Pick<Service, "check">,
  mentions: readonly Mention[],
  failing: Failing,
  unreachableDays: number,
): Promise<Map<string, Condition>> {
  const open = mentions.filter(({ hasCopy, status }) => !hasCopy || status === "live");
  const asked = new Set(
    open.filter(({ url, isMarkedDead }) => isMarkedDead || failing.has(url) || isInsecure(url)).map(({ url }) => url),
  );
  // The service compares only a working link with its twin, so a failing one's twin is checked as a link.
  const twins = [...asked].filter((url) => failing.has(url) && isInsecure(url)).map(twinOf);
  const urls = [...asked.union(new Set(twins))].map((url) => ({ url }));
  const links = await service.check(urls, ["https", "rewritten"]);

  const conditions = new Map<string, Condition>();
  for (const url of asked) {
    const link = links.get(url);
    const condition =
      link &&
      conditionOf(link, isInsecure(url) ? links.get(twinOf(url)) : undefined, failing.get(url), unreachableDays);
    if (condition) conditions.set(url, condition);
  }
  return conditions;
}

export function suggested(link: LinkView | undefined, kind: string): string | undefined {
  return link?.suggestions.find((suggestion) => suggestion.kind === kind)?.url;
}

function conditionOf(
  link: LinkView,
  twin: LinkView | undefined,
  record: LinkHealthView | undefined,
  unreachableDays: number,
): Condition | undefined {
  if (link.verdict === "ok") return { is: "working", isInPlace: isInPlace(link), twin: suggested(link, "https") };
  const isDead = record?.health === "dead" && link.verdict === "broken" && link.reason !== "missing-fragment";
  // Both times are by the service's clock.
  const days = (Date.parse(link.checkedAt ?? "") - Date.parse(record?.since ?? "")) / DAY_MS;
  const isUnreachable = record?.health === "unreachable" && link.verdict === "unknown" && days >= unreachableDays;
  if (!isDead && !isUnreachable) return undefined;
  const hasTwin = twin?.verdict === "ok" && isInPlace(twin) && !isInsecure(twin.finalUrl ?? twin.url);
  const url = suggested(link, "rewritten") ?? (hasTwin ? twin.url : undefined);
  return url ? { is: "moved", url } : { is: isDead ? "dead" : "unreachable" };
}

/** Whether the link shows its own page, or one that the site has moved it to for good under the same name. */
function isInPlace(link: LinkView): boolean {
  const [from, to] = [pageKey(link.url), pageKey(link.finalUrl ?? link.url)];
  const nameOf = (key: string): string | undefined => /\/([^/]+?)(?:\.\w+)?$/.exec(key)?.[1];
  return from === to || (suggested(link, "moved") !== undefined && !!nameOf(to) && nameOf(to) === nameOf(from));
}

function isInsecure(url: string): boolean {
  return url.startsWith("http:");
}
