/** Has the wiki preview an edit, and holds back each change that would harm the page. Any template may misuse one. */

import type { Revision } from "./wiki/reading.ts";
import { type Preview, preview } from "./wiki/rendering.ts";
import type { Session } from "./wiki/session.ts";
import { originalOf, pageKey, spellingFree, waybackCopy } from "./wikitext/addresses.ts";
import type { Change } from "./wikitext/changes.ts";
import type { Repaired, Repairer } from "./wikitext/repair.ts";

/** `leave` is told of each link that is left as it is, and why. */
export async function vettedRepair(
  session: Session,
  revision: Revision,
  repairer: Repairer,
  wanted: readonly Change[],
  leave: (url: string, reason: string) => void,
): Promise<Repaired> {
  let kept = repairer.repair([]);
  if (wanted.length === 0) return kept;
  const before = await preview(session, revision, revision.wikitext);

  // Halving finds a harmful change among many with few previews.
  async function keepHarmless(changes: readonly Change[]): Promise<void> {
    const repaired = repairer.repair([...kept.changes, ...changes]);
    const harm = harmOf(before, await preview(session, revision, repaired.wikitext), repaired.changes);
    const parts = before.isSavedAsSent ? halves(changes) : [];
    if (!harm) kept = repaired;
    else if (parts.length > 0) for (const half of parts) await keepHarmless(half);
    else for (const { mention } of changes) leave(mention.url, harm);
  }

  await keepHarmless(wanted);
  return kept;
}

/** The changes to one link stay together while they can, since a repeated ref must be changed throughout. */
function halves(changes: readonly Change[]): Change[][] {
  const byLink = Map.groupBy(changes, ({ mention }) => mention.url);
  const parts = [...(byLink.size > 1 ? byLink : Map.groupBy(changes, ({ mention }) => mention)).values()];
  const middle = parts.length >> 1;
  return middle === 0 ? [] : [parts.slice(0, middle).flat(), parts.slice(middle).flat()];
}

function harmOf(before: Preview, after: Preview, changes: readonly Change[]): string | undefined {
  const missing = after.missingTemplates.find((title) => !before.missingTemplates.includes(title));
  if (missing) return `${missing} does not exist`;
  if (!after.isSavedAsSent) return "saving would also expand a signature or a subst: on the page";
  if (after.faults > before.faults) return "the page would show an error or raw markup";
  if (after.anchors.join() !== before.anchors.join()) return "links to a section would break";
  return showsNewAddresses(before, after, changes) ? undefined : "the page would not show the address";
}

/** Each new address has to add a link, since the page may have shown the same one elsewhere. */
function showsNewAddresses(before: Preview, after: Preview, changes: readonly Change[]): boolean {
  const added = changes
    .filter(({ mention }) => !mention.isRepeat)
    .flatMap((change) => ("url" in change ? change.url : "copy" in change ? change.copy.url : []));
  const [had, has, wanted] = [before.links, after.links, added].map((links) => Map.groupBy(links, linkKey));
  return [...(wanted ?? [])].every(
    ([key, links]) => (has?.get(key)?.length ?? 0) - (had?.get(key)?.length ?? 0) >= links.length,
  );
}

/** A template may put a copy's address together from its time and the link, as the editor spelled that. */
function linkKey(url: string): string {
  const copy = waybackCopy(url);
  return copy ? `${copy.timestamp} ${pageKey(originalOf(url) ?? "")}` : spellingFree(url);
}
