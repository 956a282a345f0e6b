/** The bot's work on one page: watch its links, ask what to change, and show or make the edit. */

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { ApiClient } from "../../src/cli/api-client.ts";
import { plainLines, say } from "../../src/cli/terminal.ts";
import { adviceFor } from "./advice.ts";
import type { Editor } from "./editing.ts";
import { currentRevision, literalLinks, type Revision, renderedLinks } from "./reading.ts";
import type { Session } from "./session.ts";
import { type Vetted, vettedRepair } from "./vetting.ts";
import type { WatchList } from "./watch-list.ts";
import { excludesBot } from "./wikitext/exclusion.ts";
import { type Conventions, mentionsOf } from "./wikitext/mentions.ts";
import { type Repaired, summaryOf } from "./wikitext/repair.ts";

/** After this many conflicts, the page is left to those who are editing it. */
const MOST_CONFLICTS = 3;

export interface Bot {
  session: Session;
  api: ApiClient;
  watchList: WatchList;
  conventions: Conventions;
  /** Absent in a dry run. */
  editor?: Editor;
}

export interface Outcome {
  /** For the user. */
  note: string;
  /** Whether an edit was made, or would be by a run that writes. */
  isEdit?: boolean;
  savedRevisionId?: number;
}

export async function workOnPage(bot: Bot, pageId: number): Promise<Outcome> {
  const { session, watchList, editor } = bot;
  for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
    const revision = await currentRevision(session, pageId);
    const links = revision ? await renderedLinks(session, revision.id) : [];
    await watchList.update(pageId, links);
    if (!revision) return { note: "deleted meanwhile" };
    if (excludesBot(revision.wikitext, session.settings.account)) return { note: "left alone, it turns bots away" };

    const repaired = await repairOf(bot, revision, links);
    for (const line of repaired?.heldBack ?? []) say(`${revision.title}: ${line}.`);
    if (!repaired || repaired.wikitext === revision.wikitext) return { note: "nothing to change" };
    const summary = summaryOf(repaired, session.settings.summaries);
    if (!editor) {
      process.stdout.write(diffOf(revision, repaired));
      return { note: `would edit (${summary})`, isEdit: true };
    }
    const saving = await editor.save(revision, repaired.wikitext, summary);
    if (saving === "conflict") continue;
    if ("refusal" in saving) return { note: `the wiki refused the edit: ${saving.refusal}` };
    return { note: `edited (${summary})`, isEdit: true, savedRevisionId: saving.revisionId };
  }
  return { note: "left alone, others are editing it" };
}

async function repairOf(bot: Bot, revision: Revision, links: string[]): Promise<Vetted | undefined> {
  const dead = await bot.api.deadAmong(links);
  const candidates = new Set(links.filter((url) => url.startsWith("http:") || dead.has(url)));
  if (candidates.size === 0) return undefined;
  const places = await literalLinks(bot.session, revision);
  const mentions = mentionsOf(revision.wikitext, places, bot.conventions).filter(({ url }) => candidates.has(url));
  return vettedRepair(bot.session, revision, await adviceFor(bot.api, mentions, dead), bot.conventions);
}

function diffOf({ title, wikitext }: Revision, repaired: Repaired): string {
  const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
  return plainLines(
    createTwoFilesPatch(title, title, `${wikitext}\n`, `${repaired.wikitext}\n`, undefined, undefined, options),
  );
}
