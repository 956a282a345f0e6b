/** The words of a digest. */

import type { List, WatchedLinkView } from "../../contract/monitors.ts";
import { REASONS } from "../../rules/verdict/reasons.ts";
import { figure, plural } from "../../rules/wording.ts";
import { LINK_NOTICES, type NoticeType } from "../changes.ts";
import type { DescribedMonitor } from "../monitor-mentions.ts";
import { isAboutLink, type LinkNotice, type Notice } from "../notices.ts";

/** Once a digest has this many characters, the remaining monitors are only counted. */
export const DIGEST_LENGTH = 20_000;
const LINE_LENGTH = 300;

/** A notice, with the number of its monitor's changes that are of its type. */
export type Example = Notice & { total: number };

/** Worst first, each in the singular and the plural. */
const PHRASES: [NoticeType, string, string][] = [
  ["proof.lapsed", "proof has lapsed", "proofs have lapsed"],
  ["proof.lapsing", "proof is about to lapse", "proofs are about to lapse"],
  ["source.unreadable", "source cannot be read", "sources cannot be read"],
  ["link.broken", "link broke on your own site", "links broke on your own site"],
  ["link.dead", "link is dead", "links are dead"],
  ["link.unreachable", "link is unreachable", "links are unreachable"],
  ["link.recovered", "link works again", "links work again"],
  ["source.readable", "source can be read again", "sources can be read again"],
];

const CAVEATS: Partial<Record<List, string>> = {
  unconfirmed: " Not yet confirmed.",
  unanswered: " Not yet confirmed.",
};

interface Contents {
  examples: Example[];
  monitors: DescribedMonitor[];
  /** By monitor: the first problems of each whose first run is to be summed up. */
  summaries?: Map<string, WatchedLinkView[]>;
  subscriptionUrl: string;
}

/** Null when there is nothing to tell. */
export function writeDigest({
  examples,
  monitors,
  summaries = new Map(),
  subscriptionUrl,
}: Contents): { subject: string; text: string } | null {
  if (examples.length === 0 && summaries.size === 0) return null;
  const byMonitor = Map.groupBy(examples, (example) => (isAboutProof(example) ? null : example.monitorId));
  const changed = monitors
    .map((monitor) => ({ monitor, own: byMonitor.get(monitor.id) ?? [] }))
    .filter(({ own }) => own.length > 0)
    .sort((a, b) => worstOf(a.own) - worstOf(b.own));
  const firstRuns = monitors.filter(({ id }) => summaries.has(id));
  const sections = [
    ...(byMonitor.get(null) ?? []).map(describeEvent),
    ...changed.map(({ monitor, own }) => describeMonitor(monitor, own)),
    ...firstRuns.map((monitor) => describeFirstRun(monitor, summaries.get(monitor.id) ?? [])),
  ];

  const summary = [...summarise(examples), ...summariseFirstRuns(firstRuns)];
  let text = examples.length > 0 ? `What has changed: ${summary.join(", ")}.\n\n` : "";
  while (sections.length > 0 && text.length < DIGEST_LENGTH) text += `${sections.shift()}\n\n`;
  if (sections.length > 0) {
    text += `${sections.length} more did not fit in this mail. The page below leads to every report.\n\n`;
  }
  text += `-- \nYou get this mail because you confirmed this address with Doorknock.\nUnsubscribe: ${subscriptionUrl}\n`;

  const named = [...changed.map(({ monitor }) => monitor), ...firstRuns];
  const about = named.length === 1 && !byMonitor.has(null) ? named[0]?.name : "Doorknock";
  return { subject: `${about}: ${summary.slice(0, 3).join(", ")}`, text };
}

/** Other people's text can neither start a line of its own nor turn the text around it about. */
export function oneLine(text: string): string {
  const characters = [...text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim()];
  return characters.slice(0, LINE_LENGTH).join("") + (characters.length > LINE_LENGTH ? "…" : "");
}

function isAboutProof({ type }: Notice): boolean {
  return type.startsWith("proof.");
}

function worstOf(examples: Example[]): number {
  return PHRASES.findIndex(([type]) => examples.some((example) => example.type === type));
}

function summarise(examples: Example[]): string[] {
  return PHRASES.flatMap(([type, one, many]) => {
    const own = examples.filter((example) => example.type === type);
    const totals = new Map(own.map((each) => (isAboutLink(each) ? [each.monitorId, each.total] : [`${each.id}`, 1])));
    const count = [...totals.values()].reduce((sum, total) => sum + total, 0);
    return count === 0 ? [] : [`${figure(count)} ${count === 1 ? one : many}`];
  });
}

function summariseFirstRuns([first, ...others]: DescribedMonitor[]): string[] {
  if (!first) return [];
  if (others.length > 0) return [`${figure(others.length + 1)} first runs have ended`];
  return [`first run: ${first.summary.headline.replace(/^./, (letter) => letter.toLowerCase())}`];
}

/** Ends with how the monitor stands, in its report's own words. */
function section({ name, summary, reportUrl }: DescribedMonitor, paragraphs: string[]): string {
  const title = oneLine(name);
  const heading = `${title}\n${"=".repeat(Math.min(title.length, 72))}`;
  return [heading, ...paragraphs, `Now: ${summary.headline}.\nReport: ${reportUrl}`].join("\n\n");
}

function describeFirstRun(monitor: DescribedMonitor, problems: WatchedLinkView[]): string {
  const { total, sourceError, summary } = monitor;
  const lines = problems.map(({ url, list, reason, status, sources: [place] }) => {
    const where = place ? `\n    On ${oneLine(place.page)}` : "";
    return `${describeProblem({ url, reason: reason ?? "checker-error", status })}${CAVEATS[list] ?? ""}${where}`;
  });
  const more = summary.toFix + summary.inDoubt - problems.length;
  if (more > 0 && lines.length > 0) lines.push(`  … and ${figure(more)} more.`);
  const opening = sourceError ?? `${plural(total, "link")} ${total === 1 ? "is" : "are"} watched from now on.`;
  return section(monitor, [
    `The first run has ended. ${oneLine(opening)}`,
    ...(lines.length > 0 ? [lines.join("\n")] : []),
  ]);
}

function describeMonitor(monitor: DescribedMonitor, examples: Example[]): string {
  const events = examples.filter((example) => !isAboutLink(example)).map(describeEvent);
  const lists = LINK_NOTICES.flatMap((type) => {
    const own = examples.filter((example): example is Example & LinkNotice => example.type === type);
    const more = (own[0]?.total ?? 0) - own.length;
    const rest = more > 0 ? [`  … and ${figure(more)} more.`] : [];
    return own.length === 0 ? [] : [[`${summarise(own)}:`, ...own.map(describeLink), ...rest].join("\n")];
  });
  return section(monitor, [...events, ...lists]);
}

function describeLink({ type, data }: LinkNotice): string {
  return type === "link.recovered" ? `  ${oneLine(data.url)}` : describeProblem(data);
}

function describeProblem({ url, reason, status }: LinkNotice["data"]): string {
  return `  ${oneLine(url)}\n    ${REASONS[reason].message}${status === null ? "" : ` (HTTP ${status})`}`;
}

function describeEvent(notice: Notice): string {
  switch (notice.type) {
    case "source.unreadable":
      return `${oneLine(notice.data.target)} cannot be read. Its links are still watched.\n${oneLine(notice.data.error)}`;
    case "source.readable":
      return `${oneLine(notice.data.target)} can be read again.`;
    case "proof.lapsing":
      return `The proof that you control ${notice.data.host} is no longer found, and lapses on ${notice.data.provenUntil.slice(0, 10)}. Put it back to keep the site's crawls going.\n${oneLine(notice.data.failure ?? "")}`.trim();
    case "proof.lapsed":
      return `The proof that you control ${notice.data.host} has lapsed, and the site's crawls have stopped. Put it back and verify the site again.`;
    default:
      return "";
  }
}
