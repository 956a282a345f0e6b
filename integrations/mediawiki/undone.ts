/** Finds the changes that the bot has made before and that an editor has undone. The page's history is the record. */

import type { PageHistory } from "./wiki/history.ts";
import { withoutScheme } from "./wikitext/addresses.ts";
import type { Change } from "./wikitext/changes.ts";
import type { Mention } from "./wikitext/mentions.ts";

/** Whether a mention is as it would be before a change of each kind. */
const AWAITS: Record<Change["kind"], (mention: Mention) => boolean> = {
  https: () => true,
  moved: () => true,
  archive: ({ hasCopy }) => !hasCopy,
  unreachable: ({ hasCopy }) => !hasCopy,
  dead: ({ isMarkedDead, hasCopy, status }) => status === "live" || !(isMarkedDead || hasCopy),
  alive: ({ isMarkedDead }) => isMarkedDead,
};

/**
 * An edit made a change if fewer mentions of the link awaited it afterwards. It has been undone if more await it now,
 * however the editor went about that.
 */
export async function undoneAmong(
  changes: readonly Change[],
  now: { wikitext: string; mentions: readonly Mention[] },
  history: PageHistory,
  mentionsIn: (wikitext: string) => Promise<Mention[]>,
): Promise<Set<Change>> {
  const undone = new Set<Change>();
  const open = new Set(changes);
  if (open.size === 0) return undone;
  const addresses = changes.map(({ mention }) => withoutScheme(now.wikitext.slice(mention.start, mention.end)));
  for await (const edit of history.ownEdits()) {
    // Reading two texts costs the wiki two renderings.
    const changed = changedParagraphs(edit.before, edit.after);
    if (!addresses.some((address) => changed.includes(address))) continue;
    const texts = [await mentionsIn(edit.before), await mentionsIn(edit.after), now.mentions];
    for (const change of open) {
      const awaits = (mention: Mention): boolean => mention.url === change.mention.url && AWAITS[change.kind](mention);
      const [before = 0, after = 0, today = 0] = texts.map((mentions) => mentions.filter(awaits).length);
      if (before > after && today > after) undone.add(change);
      // The bot's latest word on a link outdates its earlier ones.
      if (before !== after) open.delete(change);
    }
    if (open.size === 0) break;
  }
  return undone;
}

/** A citation of several lines is changed on other lines than that of its address, so whole paragraphs count. */
function changedParagraphs(before: string, after: string): string {
  const paragraphsOf = (text: string): Set<string> => new Set(text.split(/\n\n+(?![\s|}])/));
  return [...paragraphsOf(before).symmetricDifference(paragraphsOf(after))].join("\n");
}
