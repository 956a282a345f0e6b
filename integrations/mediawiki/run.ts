/** One run of the bot over one wiki, from its start or from where it stopped. */

import { join } from "node:path";
import type { ApiClient } from "../../src/cli/api-client.ts";
import { say } from "../../src/cli/terminal.ts";
import { chunks } from "../../src/platform/chunks.ts";
import { assertAllowed, Editor } from "./editing.ts";
import { describeSource, pagesOf, sourceOf, whyPassedOver } from "./page-sources.ts";
import { type Bot, workOnPage } from "./page-work.ts";
import { PAGES_A_QUERY, type PageInfo, pageInfo, renderedLinks } from "./reading.ts";
import { openSession } from "./session.ts";
import { readSettings, type WikiSettings } from "./settings.ts";
import { type Plan, type Run, type Totals, WikiState } from "./state.ts";
import { describeProgress } from "./status.ts";
import { WatchList } from "./watch-list.ts";
import { WikiDates } from "./wikitext/dates.ts";

export interface RunOptions {
  config: string;
  state: string;
  dump?: string;
  write?: boolean;
  restart?: boolean;
  maxEdits?: number;
}

export async function runBot(api: ApiClient, name: string, titles: string[], options: RunOptions): Promise<void> {
  const settings = await settingsOf(name, options.config);
  const write = options.write ?? false;
  const plan: Plan = { source: await sourceOf(titles, options.dump), namespaces: settings.namespaces, write };
  const state = new WikiState(join(options.state, settings.name));
  const unlock = await state.lock();
  try {
    const session = await openSession(settings, write);
    await assertAllowed(session);
    const totals = await state.totals();
    const bot: Bot = {
      session,
      api,
      watchList: await WatchList.open(api, session, state),
      conventions: { templates: settings.templates, dates: new WikiDates(session.language) },
      editor: write ? new Editor(session, totals.lastEditAt) : undefined,
    };
    const resumed = options.restart ? undefined : await state.resumeRun(plan);
    say(`${settings.name}: ${resumed ? "resuming" : "starting"} with ${describeSource(plan.source)}.`);
    const run = resumed ?? (await state.startRun(plan, await pagesOf(session, state, plan.source)));
    await new Walk(bot, state, run, totals).go(options.maxEdits ?? Number.POSITIVE_INFINITY);
  } finally {
    await unlock();
  }
}

async function settingsOf(name: string, path: string): Promise<WikiSettings> {
  const wikis = await readSettings(path);
  const settings = wikis.find((wiki) => wiki.name.toLowerCase() === name.trim().toLowerCase());
  if (settings) return settings;
  throw new Error(`${path} has no wiki named "${name}". It has: ${wikis.map((wiki) => wiki.name).join(", ")}.`);
}

/** Goes through a run's pages, and records each as it is done. */
class Walk {
  constructor(
    private readonly bot: Bot,
    private readonly state: WikiState,
    private readonly run: Run,
    private readonly totals: Totals,
  ) {}

  async go(maxEdits: number): Promise<void> {
    const { pages, progress } = this.run;
    const { session } = this.bot;
    const lastEdit = progress.edits + maxEdits;
    const order = pages.shuffled(progress.seed, progress.next);
    try {
      for (const batch of chunks(order, { count: PAGES_A_QUERY, size: Number.POSITIVE_INFINITY })) {
        const infos = await pageInfo(session, { pageids: batch.map(({ id }) => id) });
        for (const { id, next } of batch) {
          if (progress.edits >= lastEdit) return;
          const info = infos.find(({ pageid }) => pageid === id);
          if (info && !whyPassedOver(session, info)) await this.visit(id, info);
          else await this.bot.watchList.update(id, []);
          Object.assign(progress, { next, pagesDone: progress.pagesDone + 1 });
          await this.state.saveProgress(progress);
        }
      }
      await this.state.endRun(progress.plan);
    } finally {
      const hint = progress.pagesDone < progress.pages ? " The same command goes on from here." : "";
      say(`${session.settings.name}: ${describeProgress(progress)}.${hint}`);
    }
  }

  private async visit(pageId: number, { title }: PageInfo): Promise<void> {
    const { bot, totals } = this;
    const { progress } = this.run;
    await assertAllowed(bot.session);
    const { note, isEdit, savedRevisionId } = await workOnPage(bot, pageId);
    say(`[${progress.pagesDone + 1}/${progress.pages}] ${title}: ${note}`);
    progress.edits += Number(isEdit ?? false);
    if (!bot.editor) return;
    totals.pagesDone++;
    totals.editsMade += Number(isEdit ?? false);
    totals.lastEditAt = bot.editor.lastEditAt;
    await this.state.saveTotals(totals);
    if (savedRevisionId) await bot.watchList.update(pageId, await renderedLinks(bot.session, savedRevisionId));
  }
}
