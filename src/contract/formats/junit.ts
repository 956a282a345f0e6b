import type { Verdict } from "../../rules/verdict/reasons.ts";
import {
  describeFinding,
  describePlaces,
  describeShortfall,
  describeSuggestions,
  isFailure,
  type Report,
  type ReportedLink,
} from "./report.ts";

const MOST_PLACES = 20;
/** What XML 1.0 cannot hold, even as a character reference, and the other control characters. */
const NOT_XML = /(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

/** One test case a link. A check that is not whole adds an error, so that CI does not show it as a pass. */
export async function* writeJunit(report: Report): AsyncGenerator<string> {
  const { summary, links, verdicts, failOn, excused = new Set() } = report;
  const count = (isCounted: (verdict: Verdict) => boolean): number =>
    verdicts.filter(isCounted).reduce((sum, verdict) => sum + summary.counts[verdict], 0);
  const shortfall = describeShortfall(summary);
  const errors = shortfall === null ? 0 : 1;
  const suite = attributes({
    name: summary.target ?? "Links",
    tests: count(() => true) + errors,
    failures: count((verdict) => failOn.includes(verdict)) - excused.size,
    errors,
    skipped: count((verdict) => verdict !== "ok" && !failOn.includes(verdict)) + excused.size,
  });
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n<testsuite ${suite}>\n`;
  if (shortfall !== null) {
    yield `<testcase name="The check is whole" classname="doorknock"><error ${attributes({ message: shortfall })}/></testcase>\n`;
  }
  for await (const link of links) {
    const names = attributes({ name: link.url, classname: link.sources[0]?.page ?? "doorknock" });
    yield `<testcase ${names}>${toOutcome(link, isFailure(link, report))}</testcase>\n`;
  }
  yield "</testsuite>\n</testsuites>\n";
}

function toOutcome(link: ReportedLink, hasFailed: boolean): string {
  const message = describeFinding(link);
  const suggestions = describeSuggestions(link);
  if (hasFailed) {
    const details = [...describePlaces(link, MOST_PLACES), link.advice, ...suggestions].join("\n");
    return `<failure ${attributes({ type: link.reason, message })}>${toXml(details)}</failure>`;
  }
  const skipped = link.verdict === "ok" ? "" : `<skipped ${attributes({ message: `${link.verdict}: ${message}` })}/>`;
  return suggestions.length === 0 ? skipped : `${skipped}<system-out>${toXml(suggestions.join("\n"))}</system-out>`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${toXml(String(value))}"`)
    .join(" ");
}

function toXml(text: string): string {
  return text.replace(NOT_XML, "\ufffd").replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
