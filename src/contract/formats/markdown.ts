import type { Verdict } from "../../rules/verdict/reasons.ts";
import {
  addressOf,
  describeCounts,
  describePlaces,
  describeReason,
  describeShortfall,
  describeSuggestions,
  type Report,
  type ReportedLink,
} from "./report.ts";

const MOST_PLACES = 5;
const HEADINGS: Record<Verdict, string> = {
  broken: "Broken",
  unknown: "No usable answer",
  blocked: "Blocked",
  skipped: "Skipped",
  ok: "Working, with a better address",
};

/** For an issue or a CI summary: the links that need attention, under a heading for each verdict. */
export async function* writeMarkdown({ summary, links, excused }: Report): AsyncGenerator<string> {
  yield `# Link check${summary.target === null ? "" : ` of ${code(summary.target)}`}\n\n${describeCounts(summary.counts)}.\n`;
  const shortfall = describeShortfall(summary);
  if (shortfall !== null) yield `\n**Not complete:** ${code(shortfall)}\n`;
  let verdict: Verdict | undefined;
  for await (const link of links) {
    if (link.verdict === "ok" && link.suggestions.length === 0) continue;
    if (link.verdict !== verdict) yield `\n## ${HEADINGS[link.verdict]}\n\n`;
    verdict = link.verdict;
    yield toItem(link, excused?.has(link.url) ? ", in the baseline" : "");
  }
}

function toItem(link: ReportedLink, remark: string): string {
  const details = [
    ...(link.verdict === "ok" ? [] : [`${link.message} ${link.advice}`]),
    ...(link.evidence === null ? [] : [`Evidence: ${code(link.evidence)}`]),
    ...describeSuggestions(link, code),
    ...describePlaces(link, MOST_PLACES).map(code),
  ];
  return `- ${code(addressOf(link))} (${describeReason(link)}${remark})\n${details.map((detail) => `  - ${detail}\n`).join("")}`;
}

/** Only in a code span is other people's text safe from becoming markup, a link, or a mention of someone. */
function code(text: string): string {
  const line = text.replace(/\p{Cc}/gu, " ");
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  return longestRun === 0 && line !== "" ? fence + line + fence : `${fence} ${line} ${fence}`;
}
