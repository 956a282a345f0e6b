import { describeShortfall, isFailure, WORST_FIRST } from "../../contract/formats/report.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";
import type { CheckOptions } from "../check.ts";
import { EXIT } from "../exit-codes.ts";
import { applyBaseline, readBaseline, rewriteBaseline } from "./baseline.ts";
import { loadSettings } from "./config.ts";
import { describeEmptiness, gather } from "./gather.ts";
import { isPage, readInputs } from "./inputs.ts";
import { printReport, requireWritable } from "./print-report.ts";
import type { RunReport } from "./text-report.ts";
import { checkWebLinks } from "./web-links.ts";

/** Returns the exit code. */
export async function check(targets: string[], given: CheckOptions): Promise<number> {
  const options = await loadSettings(given);
  const { urls: lists = [], baseline: baselinePath, writeBaseline: isRewriting = false } = options;
  const page = targets.find(isPage);
  if (targets.length + lists.length === 0) throw new Error("Name a page, a file or a folder, or give --urls.");
  if (options.site && !page) throw new Error("--site needs a web page to start from.");
  if (options.offline && page) throw new Error(`${page} is a web page, which cannot be read with --offline.`);
  if (given.maxPages && !options.site) throw new Error("--max-pages is for a crawl. Add --site.");
  if (isRewriting && !baselinePath) throw new Error("--write-baseline needs --baseline <file>.");
  if (options.output) await requireWritable(options.output);
  let baseline = baselinePath ? await readBaseline(baselinePath, { mayBeNew: isRewriting }) : null;

  const inputs = await readInputs(targets, lists, options);
  const target = [...targets, ...lists].length === 1 ? (inputs.pages[0] ?? targets[0] ?? lists[0]) : undefined;
  const { summary, links } = gather(inputs, await checkWebLinks(inputs, options), target ?? null);
  if (describeShortfall(summary) === null) summary.error = describeEmptiness(summary, inputs);

  const failOn: Verdict[] = ["broken", ...(options.failOn ?? [])];
  let report: RunReport = { summary, links, verdicts: WORST_FIRST, failOn };
  if (baseline && isRewriting) baseline = await rewriteBaseline(baseline, report, inputs.files);
  if (baseline) report = applyBaseline(baseline, report);
  await printReport(report, options);
  if (describeShortfall(summary) !== null) return EXIT.notChecked;
  return report.links.some((link) => isFailure(link, report)) ? EXIT.problems : EXIT.clean;
}
