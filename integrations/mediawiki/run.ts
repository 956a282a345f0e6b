/** One run of the bot over one wiki or several, from its start or from where it stopped. */

import { join } from "node:path";
import { say } from "../../src/cli/terminal.ts";
import { chunks } from "../../src/platform/chunks.ts";
import { describeSource, pagesOf, sourceOf, whyPassedOver } from "./page-sources.ts";
import { type Bot, workOnPage } from "./page-work.ts";
import { type Doorknock, Service } from "./service.ts";
import { readSettings, type WikiSettings } from "./settings.ts";
import { type Plan, type Run, type Totals, WikiState } from "./state.ts";
import { describeProgress } from "./status.ts";
import { WatchList } from "./watch-list.ts";
import { assertAllowed, Editor } from "./wiki/editing.ts";
import { A_QUERY, type PageInfo, pageInfo } from "./wiki/reading.ts";
import { renderedLinks } from "./wiki/rendering.ts";
import { openSession } from "./wiki/session.ts";
import { TemplateCatalog } from "./wiki/template-catalog.ts";

export interface RunOptions {
  config: string;
  state: string;
  all?: boolean;
  dump?: string;
  write?: boolean;
  restart?: boolean;
  maxEdits?: number;
}

/** `names` are parted by commas. The wikis are served side by side, and one that fails does not stop the others. */
export async function runBot(
  api: Doorknock,
  names: string | undefined,
  titles: string[],
  options: RunOptions,
): Promise<void> {
  const wikis = await chosenWikis(names, options);
  if (wikis.length > 1 && options.dump) throw new Error("A dump is of one wiki, so name only that one.");
  const source = await sourceOf(titles, options.dump);
  if (wikis.length === 1 && wikis[0]) return runOnWiki(api, wikis[0], source, options, "");
  const failed: string[] = [];
  const runs = wikis.map((settings) =>
    runOnWiki(api, settings, source, options, `${settings.name}: `).catch((error: Error) => {
      say(`${settings.name}: ${error.message}`);
      failed.push(settings.name);
    }),
  );
  await Promise.all(runs);
  if (failed.length > 0) throw new Error(`The run did not finish on ${failed.join(", ")}.`);
}

async function chosenWikis(names: string | undefined, { config, all }: RunOptions): Promise<WikiSettings[]> {
  if (all && names !== undefined) throw new Error("Name wikis or give --all, not both.");
  const wikis = await readSettings(config);
  if (all) return wikis;
  const known = wikis.map(({ name }) => name).join(", ");
  const wanted = (names ?? "").split(",").flatMap((name) => name.trim() || []);
  if (wanted.length === 0) throw new Error(`Name a wiki, or give --all. ${config} has: ${known}.`);
  const chosen = wanted.map((name) => {
    const settings = wikis.find((wiki) => wiki.name.toLowerCase() === name.toLowerCase());
    if (settings) return settings;
    throw new Error(`${config} has no wiki named "${name}". It has: ${known}.`);
  });
  return [...new Set(chosen)];
}

/** `label` stands before each line about a page. */
async function runOnWiki(
  api: Doorknock,
  settings: WikiSettings,
  source: Plan["source"],
  options: RunOptions,
  label: string,
): Promise<void> {
  const write = options.write ?? false;
  const plan: Plan = { source, namespaces: settings.namespaces, write };
  const state = new WikiState(join(options.state, settings.name));
  using _lock = await state.lock();
  const session = await openSession(settings, write, (message) => say(label + message));
  await assertAllowed(session);
  const totals = await state.totals();
  const service = await Service.open(api, settings);
  const bot: Bot = {
    session,
    service,
    label,
    catalog: new TemplateCatalog(session),
    watchList: new WatchList(service, session, state),
    editor: write ? new Editor(session, totals.lastEditAt) : undefined,
  };
  const resumed = options.restart ? undefined : await state.resumeRun(plan);
  say(`${settings.name}: ${resumed ? "resuming" : "starting"} with ${describeSource(source)}.`);
  const run = resumed ?? (await state.startRun(plan, await pagesOf(session, state, source)));
  await new Walk(bot, state, run, totals).go(options.maxEdits ?? Number.POSITIVE_INFINITY);
}

/** Goes through a run's pages, and records each as it is done. */
class Walk {
  private readonly bot: Bot;
  private readonly state: WikiState;
  private readonly run: Run;
  private readonly totals: Totals;

  constructor(bot: Bot, state: WikiState, run: Run, totals: Totals) {
    this.bot = bot;
    this.state = state;
    this.run = run;
    this.totals = totals;
  }

  async go(maxEdits: number): Promise<void> {
    const { pages, progress } = this.run;
    const { session } = this.bot;
    const lastEdit = progress.edits + maxEdits;
    const order = pages.shuffled(progress.seed, progress.next);
    try {
      for (const batch of chunks(order, A_QUERY)) {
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
    bot.session.say(`[${progress.pagesDone + 1}/${progress.pages}] ${title}: ${note}`);
    progress.edits += Number(isEdit ?? false);
    if (!bot.editor) return;
    totals.pagesDone++;
    totals.editsMade += Number(isEdit ?? false);
    totals.lastEditAt = bot.editor.lastEditAt;
    await this.state.saveTotals(totals);
    if (savedRevisionId) await bot.watchList.update(pageId, await renderedLinks(bot.session, savedRevisionId));
  }
}
