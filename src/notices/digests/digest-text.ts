/** The words of a digest. */

import { REASONS } from "../../rules/verdict/reasons.ts";
import { figure } from "../../rules/wording.ts";
import { LINK_NOTICES, type NoticeType } from "../changes.ts";
import type { MonitorMention } from "../monitor-mentions.ts";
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

interface Contents {
  examples: Example[];
  monitors: MonitorMention[];
  subscriptionUrl: string;
}

/** Null when there is nothing to tell. */
export function writeDigest({
  examples,
  monitors,
  subscriptionUrl,
}: Contents): { subject: string; text: string } | null {
  if (examples.length === 0) return null;
  const byMonitor = Map.groupBy(examples, (example) => (isAboutProof(example) ? null : example.monitorId));
  const changed = monitors
    .map((monitor) => ({ monitor, own: byMonitor.get(monitor.id) ?? [] }))
    .filter(({ own }) => own.length > 0)
    .sort((a, b) => worstOf(a.own) - worstOf(b.own));
  const sections = [
    ...(byMonitor.get(null) ?? []).map(describeEvent),
    ...changed.map(({ monitor, own }) => describeMonitor(monitor, own)),
  ];

  const summary = summarise(examples);
  let text = `What has changed: ${summary.join(", ")}.\n\n`;
  while (sections.length > 0 && text.length < DIGEST_LENGTH) text += `${sections.shift()}\n\n`;
  if (sections.length > 0) {
    text += `${sections.length} more did not fit in this mail. The page below leads to every report.\n\n`;
  }
  text += `-- \nYou get this mail because you confirmed this address with Doorknock.\nUnsubscribe: ${subscriptionUrl}\n`;

  const about = changed.length === 1 && !byMonitor.has(null) ? changed[0]?.monitor.name : "Doorknock";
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

function describeMonitor({ name, reportUrl }: MonitorMention, examples: Example[]): string {
  const title = oneLine(name);
  const events = examples.filter((example) => !isAboutLink(example)).map(describeEvent);
  const lists = LINK_NOTICES.flatMap((type) => {
    const own = examples.filter((example): example is Example & LinkNotice => example.type === type);
    const more = (own[0]?.total ?? 0) - own.length;
    const rest = more > 0 ? [`  … and ${figure(more)} more.`] : [];
    return own.length === 0 ? [] : [[`${summarise(own)}:`, ...own.map(describeLink), ...rest].join("\n")];
  });
  return [`${title}\n${"=".repeat(Math.min(title.length, 72))}`, ...events, ...lists, `Report: ${reportUrl}`].join(
    "\n\n",
  );
}

function describeLink({ type, data: { url, reason, status } }: LinkNotice): string {
  if (type === "link.recovered") return `  ${oneLine(url)}`;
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
