/** Has the wiki preview an edit, and holds back each change that would harm the page. Any template may misuse one. */

import { groupBy } from "../../src/rules/groups.ts";
import { type Preview, preview, type Revision, spellingFree } from "./reading.ts";
import type { Session } from "./session.ts";
import type { Conventions, Mention } from "./wikitext/mentions.ts";
import { type Advice, type Repaired, repair } from "./wikitext/repair.ts";

type Change = [Mention, Advice];

export interface Vetted extends Repaired {
  /** For the user: each link that was left as it is, and why. */
  heldBack: string[];
}

export async function vettedRepair(
  session: Session,
  revision: Revision,
  advice: ReadonlyMap<Mention, Advice>,
  conventions: Conventions,
): Promise<Vetted> {
  const now = new Date();
  const repairWith = (changes: Change[]): Repaired => repair(revision.wikitext, new Map(changes), conventions, now);
  const heldBack = new Set<string>();
  const kept: Change[] = [];
  let before: Preview | undefined;

  // Halving finds a harmful change among many with few previews.
  async function keepHarmless(changes: Change[]): Promise<void> {
    const all = [...kept, ...changes];
    const { wikitext } = repairWith(all);
    let harm: string | undefined;
    if (wikitext !== repairWith(kept).wikitext) {
      before ??= await preview(session, revision, revision.wikitext);
      harm = harmOf(before, await preview(session, revision, wikitext), all);
    }
    if (!harm) kept.push(...changes);
    else if (changes.length > 1 && before?.isSavedAsSent) for (const half of halves(changes)) await keepHarmless(half);
    else for (const [{ url }] of changes) heldBack.add(`${url} is left, since ${harm}`);
  }

  await keepHarmless([...advice]);
  return { ...repairWith(kept), heldBack: [...heldBack] };
}

/** The mentions of one link stay together while they can, since a repeated ref must be changed throughout. */
function halves(changes: Change[]): Change[][] {
  const byLink = [...groupBy(changes, ([{ url }]) => url).values()];
  const parts = byLink.length > 1 ? byLink : changes.map((change) => [change]);
  const middle = parts.length >> 1;
  return [parts.slice(0, middle).flat(), parts.slice(middle).flat()];
}

function harmOf(before: Preview, after: Preview, changes: Change[]): string | undefined {
  const missing = after.missingTemplates.find((title) => !before.missingTemplates.includes(title));
  if (missing) return `${missing} does not exist`;
  if (!after.isSavedAsSent) return "saving would also expand a signature or a subst: on the page";
  if (after.faults > before.faults) return "the page would show an error or raw markup";
  if (after.anchors.join() !== before.anchors.join()) return "links to a section would break";
  for (const [mention, advice] of changes) {
    const url = spellingFree(advice.kind === "dead" ? mention.url : advice.url);
    if (!after.labels.has(url)) return "the page would not show the address";
    if (advice.kind === "dead" && after.labels.get(url) !== before.labels.get(url)) {
      return "the tag would land inside the link";
    }
  }
  return undefined;
}
