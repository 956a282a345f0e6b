import {
  addressOf,
  describeCounts,
  describeFinding,
  describePlaces,
  describeShortfall,
  describeSuggestions,
  isFailure,
  type Report,
  type ReportedLink,
} from "../../contract/formats/report.ts";
import { parseAddress } from "../../rules/address/address.ts";
import { isLoopback } from "../../rules/address/guard.ts";
import { REASONS, type Verdict } from "../../rules/verdict/reasons.ts";
import { plural } from "../../rules/wording.ts";
import { type Colors, plain } from "../terminal.ts";

const MOST_PLACES = 3;
const LOOKS: Record<Verdict, { heading: string; color: "red" | "yellow" | "dim" | "green" }> = {
  broken: { heading: "✗ Broken", color: "red" },
  unknown: { heading: "? Unknown", color: "yellow" },
  blocked: { heading: "! Blocked", color: "yellow" },
  skipped: { heading: "- Skipped", color: "dim" },
  ok: { heading: "✓ Ok", color: "green" },
};

export interface RunReport extends Report {
  links: ReportedLink[];
}

export interface Style {
  colors: Colors;
  /** Lists every link, and every place that is known. */
  verbose: boolean;
}

interface Layout extends Style {
  /** Then a place needs only its line. */
  isOfOnePage: boolean;
}

/** For people: problems first, those of one kind together, so that each explanation and its advice stand once. */
export function toText(report: RunReport, given: Style): string {
  const { links, excused, summary } = report;
  const { colors, verbose } = given;
  // A file's name stays, since editors and terminals open `name:line`.
  const isOfOnePage =
    parseAddress(summary.target ?? "") !== null &&
    new Set(links.flatMap(({ sources }) => sources.map(({ page }) => page))).size === 1;
  const style = { ...given, isOfOnePage };
  const isListed = (link: ReportedLink): boolean =>
    verbose || isFailure(link, report) || (!excused?.has(link.url) && ["unknown", "blocked"].includes(link.verdict));
  const listed = links.filter(isListed);
  const others = links.filter((link) => !isListed(link) && !excused?.has(link.url));
  const improvable = others.filter(({ suggestions }) => suggestions.length > 0);
  const skipped = others.filter(({ verdict }) => verdict === "skipped");
  const shortfall = describeShortfall(summary);
  const hasFailed = shortfall !== null || links.some((link) => isFailure(link, report));

  const paragraphs = [
    ...[...Map.groupBy(listed, ({ message }) => message).values()].map((group) => describeGroup(group, report, style)),
    improvable.length === 0
      ? []
      : [
          `${colors.cyan(colors.bold("↑ Could be better:"))} The link works, and there is a better address.`,
          ...improvable.flatMap((link) => describeLink(link, report, style)),
        ],
    [
      ...[...Map.groupBy(skipped, describeSkip)].map(([why, { length }]) =>
        colors.dim(`${length} skipped: ${plain(why)}`),
      ),
      ...(excused?.size ? [colors.dim(`${plural(excused.size, "failing link")} known from the baseline.`)] : []),
      colors.bold(colors[hasFailed ? "red" : "green"](`${describeCounts(summary.counts)}.`)),
      ...(shortfall === null ? [] : [colors.red(`Not complete: ${plain(shortfall)}`)]),
    ],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}

/** Links that share a message. */
function describeGroup(group: ReportedLink[], report: Report, style: Layout): string[] {
  const { verdict, message, advice } = group[0] as ReportedLink;
  const { colors } = style;
  const { heading, color } = LOOKS[verdict];
  return [
    `${colors[color](colors.bold(`${heading}:`))} ${plain(message)}`,
    ...group.flatMap((link) => describeLink(link, report, style)),
    ...(verdict === "ok" ? [] : [`  → ${plain(advice)}`]),
  ];
}

function describeLink(link: ReportedLink, { excused }: Report, { colors, verbose, isOfOnePage }: Layout): string[] {
  const { url, status, finalUrl, evidence, suggestions, redirects } = link;
  const remarks = [status, excused?.has(url) && "in the baseline"].filter(Boolean).join(", ");
  const showsEnd = redirects.length > 0 && !suggestions.some((suggestion) => suggestion.url === finalUrl);
  const places = describePlaces(link, verbose ? Number.POSITIVE_INFINITY : MOST_PLACES).map((place) =>
    isOfOnePage ? place.replace(`${link.sources[0]?.page}:`, "line ") : place,
  );
  return [
    `  ${colors.bold(plain(addressOf(link)))}${remarks && colors.dim(` (${remarks})`)}`,
    ...places.map((place) => `    ${colors.dim(plain(place))}`),
    ...(showsEnd ? [`    Leads to ${plain(finalUrl)}`] : []),
    ...(evidence === null ? [] : [`    ${plain(evidence)}`]),
    ...describeSuggestions(link, (address) => colors.cyan(plain(address))).map((line) => `    ${line}`),
    ...link.unsuggested
      .filter(({ reason }) => verbose || reason !== "link-fails")
      .map(({ why }) => `    ${colors.dim(plain(why))}`),
  ];
}

function describeSkip(link: ReportedLink): string {
  const host = link.reason === "private-address" ? parseAddress(link.url)?.host : undefined;
  if (host !== undefined && isLoopback(host))
    return `It is on this machine. To check it, add --allow-host ${new URL(link.url).host}`;
  // The catalogue's words for these add nothing to the evidence.
  const isGeneral = link.reason === "excluded" || link.message === REASONS.unsupported.message;
  return isGeneral ? (link.evidence ?? link.message) : describeFinding(link);
}
