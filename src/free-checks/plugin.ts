import type { CheckPlugin } from "../checks/owner/plugin.ts";
import { addCheckedPage, visitTarget } from "../checks/owner/read-page.ts";
import type { CheckRun } from "../checks/owner/run.ts";
import { readingOf, refusal } from "../rules/verdict/answer.ts";
import { admitHop } from "./allowance.ts";
import { chooseLinks } from "./choose-links.ts";

/** Reads a free check's page within each host's limit, and checks the links that are best worth it. */
export function freeCheckPlugin(run: CheckRun): CheckPlugin | null {
  const { id, target, terms } = run.check;
  const { maxLinks } = terms;
  if (maxLinks === undefined || target === null) return null;
  return {
    async readTarget(): Promise<void> {
      const answer = await visitTarget(run, target, {
        atHop: (hop) => run.patiently(() => admitHop(run.env.DB, id, hop)),
      });
      // A typing mistake often ends on an error page or a parked domain that answers 200. That is not worth a visitor's day.
      const deadSign = readingOf(answer)?.deadSign;
      const judged = deadSign ? { ...answer, outcome: refusal(deadSign) } : answer;
      await addCheckedPage(run, judged, (links, known) => chooseLinks(links, answer.finalUrl, maxLinks, known));
    },
  };
}
