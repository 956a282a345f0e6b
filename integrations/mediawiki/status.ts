import { join } from "node:path";
import { plain } from "../../src/cli/terminal.ts";
import { figure, plural } from "../../src/rules/wording.ts";
import { describeSource } from "./page-sources.ts";
import { readSettings } from "./settings.ts";
import { type Progress, WikiState } from "./state.ts";

/** Prints each wiki's pages done and edits made, and its unfinished runs. It asks neither a wiki nor the service. */
export async function showStatus(options: { config: string; state: string }): Promise<void> {
  for (const { name } of await readSettings(options.config)) {
    const state = new WikiState(join(options.state, name));
    const { pagesDone, editsMade } = await state.totals();
    console.log(`${name}: ${plural(pagesDone, "page")} done, ${plural(editsMade, "edit")} made`);
    for (const progress of await state.unfinishedRuns()) {
      console.log(plain(`  unfinished, from ${describeSource(progress.plan.source)}: ${describeProgress(progress)}`));
    }
  }
}

export function describeProgress({ plan, pages, pagesDone, edits }: Progress): string {
  const made = plan.write ? "made" : "shown and none made without --write";
  return `${figure(pagesDone)} of ${plural(pages, "page")} done, ${plural(edits, "edit")} ${made}`;
}
