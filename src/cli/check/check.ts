import { describeShortfall, isFailure, WORST_FIRST } from "../../contract/formats/report.ts";
import { fromTyped } from "../../rules/address/address.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";
import type { CheckOptions } from "../check.ts";
import { EXIT } from "../exit-codes.ts";
import { say } from "../terminal.ts";
import { applyBaseline, leftForChange, readBaseline, rewriteBaseline } from "./baseline.ts";
import { loadSettings } from "./config.ts";
import { describeEmptiness, describeReading, describeRedirects, gather } from "./gather.ts";
import { isPage, readInputs } from "./inputs.ts";
import { printReport, requireWritable } from "./print-report.ts";
import { STDIN } from "./read-files.ts";
import type { RunReport } from "./text-report.ts";
import { checkWebLinks } from "./web-links.ts";

/** Returns the exit code. */
export async function check(named: string[], given: CheckOptions): Promise<number> {
  const options = await loadSettings(given);
  const { urls: lists = [], baseline: baselinePath, writeBaseline: isRewriting = false, since, preCommit } = options;
  const targets = named.length === 0 && since !== undefined && !preCommit ? ["."] : named;
  const misuse = findMisuse(targets, { ...options, maxPages: given.maxPages });
  if (misuse) throw new Error(misuse);
  if (options.output) await requireWritable(options.output);
  let baseline = baselinePath ? await readBaseline(baselinePath, { mayBeNew: isRewriting }) : null;

  const inputs = await readInputs(targets, options);
  for (const line of describeReading(inputs)) say(line);
  const target =
    [...targets, ...lists].length === 1 ? (inputs.pages.map(fromTyped)[0] ?? targets[0] ?? lists[0]) : undefined;
  const outcome = await checkWebLinks(inputs, options);
  for (const line of describeRedirects(outcome)) say(line);
  const { summary, links } = gather(inputs, outcome, target ?? null);
  // A change need not touch any document.
  const mayBeEmpty = since !== undefined || preCommit;
  if (describeShortfall(summary) === null && !mayBeEmpty) summary.error = describeEmptiness(summary, inputs);

  const failOn: Verdict[] = ["broken", ...(options.failOn ?? [])];
  let report: RunReport = { summary, links, verdicts: WORST_FIRST, failOn };
  if (baseline && isRewriting) baseline = await rewriteBaseline(baseline, report, inputs.files);
  if (baseline && inputs.unchanged) baseline = leftForChange(baseline, inputs.unchanged, since !== undefined);
  if (baseline) report = applyBaseline(baseline, report);
  await printReport(report, options);
  if (describeShortfall(summary) !== null) return EXIT.notChecked;
  return report.links.some((link) => isFailure(link, report)) ? EXIT.problems : EXIT.clean;
}

/** What is wrong with the arguments taken together, if anything is. */
function findMisuse(targets: string[], options: CheckOptions): string | undefined {
  const { urls: lists = [], since, preCommit, writeBaseline } = options;
  const page = preCommit ? undefined : targets.find(isPage);
  const isOfChange = since !== undefined || preCommit;
  const misuses: [unknown, string][] = [
    [targets.length + lists.length === 0 && !preCommit, "Name a page, a file or a folder, or give --urls."],
    [options.site && !page, "--site needs a web page to start from."],
    [options.maxPages && !options.site, "--max-pages is for a crawl. Add --site."],
    [options.offline && page, `${page} is a web page, which cannot be read with --offline.`],
    [targets.includes(STDIN) && lists.includes(STDIN), "stdin can hold a document or a list, but not both."],
    [options.stdinPath && !targets.includes(STDIN), "--stdin-path names the document on stdin. Add - as a target."],
    [
      isOfChange && (page || lists.length > 0),
      "Only files can be compared with an earlier commit, not pages or lists.",
    ],
    [writeBaseline && !options.baseline, "--write-baseline needs --baseline <file>."],
    [writeBaseline && isOfChange, "A baseline is written from a whole check, not from that of a change."],
  ];
  return misuses.find(([applies]) => applies)?.[1];
}
