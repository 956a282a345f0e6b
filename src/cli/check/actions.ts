/** What a check adds under GitHub Actions: annotations on the lines of failing links, and the step's summary. */

import { appendFile } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { writeMarkdown } from "../../contract/formats/markdown.ts";
import {
  describeFinding,
  describeShortfall,
  describeSuggestions,
  isFailure,
  type Place,
  type ReportedLink,
} from "../../contract/formats/report.ts";
import { parseAddress } from "../../rules/address/address.ts";
import { plain, say } from "../terminal.ts";
import type { RunReport } from "./text-report.ts";

/** GitHub shows ten errors of a step on their lines, and the others only in the log. */
const ANNOTATIONS = { shown: 10, written: 100 };
/** GitHub drops a summary of over 1 MiB, and other commands of the step may add to it. */
const SUMMARY_BYTES = 900 * 1024;

export function isUnderActions(): boolean {
  return process.env.GITHUB_ACTIONS === "true";
}

/** The runner obeys a line that starts with `::` or holds `##[`, and other people's text could do either. */
export function withoutCommands(text: string): string {
  return text.replace(/^(\s*):(?=:)/gm, "$1: ").replaceAll("##[", "## [");
}

/** Workflow commands, a line each. Every link's first place comes before any link's second. */
export function toAnnotations(report: RunReport): string {
  const failures = report.links
    .filter((link) => isFailure(link, report))
    .flatMap((link) => link.sources.slice(0, ANNOTATIONS.written).map((place, index) => ({ link, place, index })))
    .sort((a, b) => a.index - b.index);
  const shortfall = describeShortfall(report.summary);
  const lines = [
    ...(shortfall === null ? [] : [command("error", { title: "The link check is not complete" }, [shortfall])]),
    ...failures.slice(0, ANNOTATIONS.written).map(({ link, place }) => annotate(link, place)),
  ];
  if (lines.length > ANNOTATIONS.shown) {
    lines.push(
      command("notice", {}, [`GitHub marks ${ANNOTATIONS.shown} lines at most. See the summary for all links.`]),
    );
  }
  return lines.join("");
}

function annotate(link: ReportedLink, place: Place): string {
  const { page, line, written = link.url } = place;
  const title = `${link.verdict === "broken" ? "Broken link" : `Link is ${link.verdict}`}: ${written}`;
  const details = [describeFinding(link), ...describeSuggestions({ ...link, sources: [place] })];
  if (parseAddress(page)) return command("error", { title }, [...details, `On ${page}, line ${line}.`]);
  const file = relative(process.env.GITHUB_WORKSPACE ?? "", resolve(page)).replaceAll(sep, "/");
  return command("error", { file, line: String(line), title }, details);
}

function command(name: string, properties: Record<string, string>, lines: string[]): string {
  const escaped = (text: string, marks: RegExp): string => plain(text).replace(marks, encodeURIComponent);
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${escaped(value, /[%:,]/g)}`);
  return `${`::${name} ${pairs.join(",")}`.trimEnd()}::${lines.map((line) => escaped(line, /%/g)).join("%0A")}\n`;
}

/** Leaves a summary alone that `--output` writes. One that cannot be written does not change the check's result. */
export async function writeStepSummary(report: RunReport, output: string | undefined): Promise<void> {
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (!path || (output && resolve(output) === resolve(path))) return;
  const links = report.links.filter((link) => link.verdict !== "skipped" || isFailure(link, report));
  const failuresFirst = links.toSorted((a, b) => Number(isFailure(b, report)) - Number(isFailure(a, report)));
  let [text, bytes] = ["", 0];
  for await (const piece of writeMarkdown({ ...report, links: failuresFirst })) {
    bytes += Buffer.byteLength(piece);
    text += bytes > SUMMARY_BYTES ? "\nThe rest does not fit here. See the step's log.\n" : piece;
    if (bytes > SUMMARY_BYTES) break;
  }
  await appendFile(path, `${text}\n`).catch(({ code }) => say(`The step's summary could not be written (${code}).`));
}
