/** Applies the table of sites that have ways of their own. */
import { hostOf, withoutWww } from "../address/address.ts";
import type { Finding } from "../verdict/reasons.ts";
import { SITE_RULES, type SiteRule } from "./table.ts";

export function findUnasked(url: string): Finding | null {
  return rulesFor(url, "unasked")[0]?.rule ?? null;
}

export function findLookUp(url: string): SiteRule["lookUp"] | null {
  const [found] = rulesFor(url, "lookUp");
  return found ? { ...found.rule, url: found.rule.url.replace("$1", found.group) } : null;
}

/** `chain` runs from a link through its redirects to `end`. */
export function findLostPage(chain: readonly string[], end: string): Finding | null {
  const found = chain.flatMap((url) => rulesFor(url, "lost")).find(({ rule }) => rule.end.test(bareForm(end)));
  return found ? { reason: "not-found", evidence: found.rule.evidence } : null;
}

export function drawsHeadings(url: string, hasUserContent: boolean): boolean {
  return rulesFor(url, "drawsHeadings").some(({ rule }) => rule === "always" || !hasUserContent);
}

export function findFalseError(url: string, status: number, headers: Headers, bodyStart: string): Finding | undefined {
  return rulesFor(url, "falseError").find(
    ({ rule }) =>
      rule.status === status &&
      (rule.server?.test(headers.get("server") ?? "") ?? true) &&
      rule.body.every((pattern) => pattern.test(bodyStart)),
  )?.rule.finding;
}

function rulesFor<Kind extends keyof SiteRule>(
  url: string,
  kind: Kind,
): { rule: NonNullable<SiteRule[Kind]>; group: string }[] {
  const address = bareForm(url);
  return SITE_RULES.flatMap((row) => {
    const rule = row[kind];
    const match = rule && row.address.exec(address);
    return rule && match ? [{ rule, group: match[1] ?? "" }] : [];
  });
}

function bareForm(url: string): string {
  const parsed = URL.parse(url);
  return parsed ? withoutWww(hostOf(parsed)) + parsed.pathname + parsed.search : "";
}
