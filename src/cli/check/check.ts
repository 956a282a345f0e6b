import { describeShortfall, isFailure, WORST_FIRST } from "../../contract/formats/report.ts";
import { hostOf } from "../../rules/address/address.ts";
import { isLoopback, isOwnMachine } from "../../rules/address/guard.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";
import { plural } from "../../rules/wording.ts";
import type { CheckOptions } from "../check.ts";
import { withService } from "../connection.ts";
import { EXIT } from "../exit-codes.ts";
import { say } from "../terminal.ts";
import { nextBaseline, readBaseline, writeBaseline } from "./baseline.ts";
import { loadSettings } from "./config.ts";
import { describeEmptiness, gather } from "./gather.ts";
import { type Inputs, isPage, readInputs } from "./inputs.ts";
import { printReport, requireWritable } from "./print-report.ts";
import { type Outcome, runChecks } from "./run-checks.ts";
import { termsOf } from "./settings.ts";

/** Returns the exit code. */
export async function check(targets: string[], given: CheckOptions): Promise<number> {
  const options = await loadSettings(given);
  const { urls: lists = [], baseline, writeBaseline: isRewriting = false } = options;
  if (targets.length + lists.length === 0) throw new Error("Name a page, a file or a folder, or give --urls.");
  if (options.site && !targets.some(isPage)) throw new Error("--site needs a web page to start from.");
  if (given.maxPages && !options.site) throw new Error("--max-pages is for a crawl. Add --site.");
  if (isRewriting && !baseline) throw new Error("--write-baseline needs --baseline <file>.");
  if (options.output) await requireWritable(options.output);
  let known = baseline ? await readBaseline(baseline, { mayBeNew: isRewriting }) : new Set<string>();

  const inputs = await readInputs(targets, lists, options);
  const target = [...targets, ...lists].length === 1 ? (inputs.pages[0] ?? targets[0] ?? lists[0]) : undefined;
  const findings = gather(inputs, await checkWebLinks(inputs, options), target ?? null);
  const { summary, links } = findings;
  if (describeShortfall(summary) === null) summary.error = describeEmptiness(findings);
  const isWhole = describeShortfall(summary) === null;

  const failOn: Verdict[] = ["broken", ...(options.failOn ?? [])];
  if (baseline && isRewriting && isWhole) {
    known = nextBaseline(known, links, failOn);
    await writeBaseline(baseline, known);
    say(`Saved ${plural(known.size, "link")} in ${baseline}.`);
  } else if (isRewriting) say("The baseline stays as it is, since the check is not complete.");
  const excused = new Set(
    links.filter(({ url, verdict }) => failOn.includes(verdict) && known.has(url)).map(({ url }) => url),
  );
  const report = { summary, links, verdicts: WORST_FIRST, failOn, excused };
  await printReport(report, options);
  if (!isWhole) return EXIT.notChecked;
  return links.some((link) => isFailure(link, report)) ? EXIT.problems : EXIT.clean;
}

async function checkWebLinks({ pages, listed }: Inputs, options: CheckOptions): Promise<Outcome> {
  if (pages.length + listed.length === 0) return { checks: [], links: [] };
  const { api, allowHost = [], site: isCrawl } = options;
  const barred = api ? undefined : pages.find((page) => isLoopback(hostOf(page)) && !isOwnMachine(page, allowHost));
  if (barred) throw new Error(`${barred} is on this machine. To check it, add --allow-host ${new URL(barred).host}`);
  return withService(options, (client) => runChecks(client, { pages, isCrawl, listed }, termsOf(options)));
}
