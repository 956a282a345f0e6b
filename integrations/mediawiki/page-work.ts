/** The bot's work on one page: watch its links, and show or make its edit. */

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { plainLines } from "../../src/cli/terminal.ts";
import { repairPage, type Sources } from "./page-repair.ts";
import type { WatchList } from "./watch-list.ts";
import type { Editor } from "./wiki/editing.ts";
import { currentRevision } from "./wiki/reading.ts";
import { renderedLinks } from "./wiki/rendering.ts";
import { UnreadablePage } from "./wikitext/parse-tree.ts";
import { summaryOf } from "./wikitext/repair.ts";

/** After this many conflicts, the page is left to those who are editing it. */
const MOST_CONFLICTS = 3;

export interface Bot extends Sources {
  watchList: WatchList;
  /** Absent in a dry run. */
  editor?: Editor;
  /** Stands before a title in a diff, when the run serves several wikis. */
  label: string;
}

export interface Outcome {
  /** For the user. */
  note: string;
  /** Whether an edit was made, or would be by a run that writes. */
  isEdit?: boolean;
  savedRevisionId?: number;
}

export async function workOnPage(bot: Bot, pageId: number): Promise<Outcome> {
  try {
    for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
      const outcome = await workOnRevision(bot, pageId);
      if (outcome !== "conflict") return outcome;
    }
    return { note: "left alone, others are editing it" };
  } catch (error) {
    if (error instanceof UnreadablePage) return { note: `left alone, ${error.message}` };
    throw error;
  }
}

async function workOnRevision(bot: Bot, pageId: number): Promise<Outcome | "conflict"> {
  const { session, watchList, editor } = bot;
  const revision = await currentRevision(session, pageId);
  const links = revision ? await renderedLinks(session, revision.id) : [];
  await watchList.update(pageId, links);
  if (!revision) return { note: "deleted meanwhile" };

  const repair = await repairPage(bot, revision, links);
  for (const line of repair.left) session.say(`${revision.title}: ${line}.`);
  if (repair.wikitext === revision.wikitext) return { note: repair.exclusion ?? "nothing to change" };
  const summary = summaryOf(repair, session.settings.summaries);
  if (!editor) {
    process.stdout.write(diffOf(bot.label + revision.title, revision.wikitext, repair.wikitext));
    return { note: `would edit (${summary})`, isEdit: true };
  }
  const saving = await editor.save(revision, repair.wikitext, summary);
  if (saving === "conflict") return saving;
  if ("refusal" in saving) return { note: `the wiki refused the edit: ${saving.refusal}` };
  return { note: `edited (${summary})`, isEdit: true, savedRevisionId: saving.revisionId };
}

function diffOf(title: string, before: string, after: string): string {
  const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
  return plainLines(createTwoFilesPatch(title, title, `${before}\n`, `${after}\n`, undefined, undefined, options));
}
