/** Works out the edit for one revision of a page, and saves nothing. */

import { conditionsOf, failingAmong } from "./conditions.ts";
import { findCopies, type Search } from "./copies.ts";
import type { Service } from "./service.ts";
import { undoneAmong } from "./undone.ts";
import { vettedRepair } from "./vetting.ts";
import { PageHistory } from "./wiki/history.ts";
import type { Revision } from "./wiki/reading.ts";
import { literalLinks, parsed } from "./wiki/rendering.ts";
import type { Session } from "./wiki/session.ts";
import type { TemplateCatalog } from "./wiki/template-catalog.ts";
import { withoutScheme } from "./wikitext/addresses.ts";
import { type Change, type Condition, decide, wantsCopy } from "./wikitext/changes.ts";
import { isMarkedDead } from "./wikitext/citation.ts";
import type { Conventions } from "./wikitext/conventions.ts";
import { whyExcluded } from "./wikitext/exclusion.ts";
import { type Mention, mentionsOf } from "./wikitext/mentions.ts";
import type { Outline } from "./wikitext/outline.ts";
import { type Repaired, Repairer } from "./wikitext/repair.ts";

export interface Sources {
  session: Session;
  catalog: TemplateCatalog;
  service: Pick<Service, "check" | "healthOf">;
}

export interface PageRepair extends Repaired {
  /** Why the whole page is left alone, if it is. */
  exclusion?: string;
  /** For the user: each link that needs a change and is left as it is, and why. */
  left: string[];
}

const NEEDS = { working: "works over https", moved: "has moved", dead: "is dead", unreachable: "is unreachable" };

/** `links` are those that a reader of the revision sees. */
export async function repairPage(sources: Sources, revision: Revision, links: string[]): Promise<PageRepair> {
  const { session, catalog, service } = sources;
  const { wikitext } = revision;
  const unchanged = { wikitext, changes: [], left: [] };
  const page = await parsed(session, wikitext);
  const conventions = await catalog.conventionsFor(page);
  const exclusion = whyExcluded(page.templates, conventions, session.settings.account);
  if (exclusion) return { ...unchanged, exclusion };
  const failing = await failingAmong(service, links);
  // Most pages need nothing, and the wiki is spared a rendering of those.
  if (failing.size === 0 && !links.some((url) => url.startsWith("http:")) && !hasDeadMark(page, conventions)) {
    return unchanged;
  }

  const mentionsIn = async (text: Outline): Promise<Mention[]> =>
    mentionsOf(text, await literalLinks(session, revision, text), await catalog.conventionsFor(text));
  const mentions = await mentionsIn(page);
  const conditions = await conditionsOf(service, mentions, failing, session.settings.unreachable_days);
  const history = new PageHistory(session, revision);
  const searches = await searchesFor(wikitext, mentions, conditions, history);
  await findCopies(service, [...searches.values()]);

  const left = new Set<string>();
  const leave = (url: string, reason: string): unknown => left.add(`${url} is left, since ${reason}`);
  const changes = mentions.flatMap((mention): Change[] => {
    const condition = conditions.get(mention.url);
    if (!condition) return [];
    const decision = decide(mention, condition, searches.get(mention)?.found, conventions);
    if (Array.isArray(decision)) return decision;
    leave(mention.url, `it stands ${decision.leftAt}, though it ${NEEDS[condition.is]}`);
    return [];
  });
  const undone = await undoneAmong(changes, { wikitext, mentions }, history, async (text) =>
    mentionsIn(await parsed(session, text)),
  );
  for (const { mention } of undone) leave(mention.url, "an editor has undone the bot's change to it");

  const repairer = new Repairer(page, mentions, conventions, new Date());
  const wanted = changes.filter((change) => !undone.has(change));
  return { ...(await vettedRepair(session, revision, repairer, wanted, leave)), left: [...left] };
}

function hasDeadMark({ templates }: Outline, conventions: Conventions): boolean {
  return templates.some((template) => {
    const family = conventions.familyOf(template);
    return conventions.isDeadTag(template) || (family !== undefined && isMarkedDead({ template, family }));
  });
}

/** A site's latest copy may be of its error page or of a new owner's, so a link with no date gets the page's. */
async function searchesFor(
  wikitext: string,
  mentions: readonly Mention[],
  conditions: ReadonlyMap<string, Condition>,
  history: PageHistory,
): Promise<Map<Mention, Search>> {
  const searches = new Map<Mention, Search>();
  for (const mention of mentions) {
    const { url, start, end } = mention;
    const condition = conditions.get(url);
    if (!condition || !wantsCopy(mention, condition)) continue;
    const day = mention.citedAt ?? (await history.dayOfAdding(withoutScheme(wikitext.slice(start, end))));
    // The service looks for a copy of a link that gives no answer only when it has a date.
    const latest = condition.is === "unreachable" ? new Date().toISOString().slice(0, 10) : undefined;
    searches.set(mention, { url, citedAt: (day && withinArchive(day)) ?? latest });
  }
  return searches;
}

/** A book's year may lie before any copy, and a mistyped one in the future. */
function withinArchive(day: string): string | undefined {
  return day < "1996" ? "1996-01-01" : Date.parse(day) < Date.now() ? day : undefined;
}
