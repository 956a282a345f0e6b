import type { LinkView } from "../../contract/checks.ts";
import { describeShortfall, type Summary } from "../../contract/formats/report.ts";
import { hostOf, parseAddress } from "../../rules/address/address.ts";
import { scrubbed } from "../../rules/address/passwords.ts";
import { plural } from "../../rules/wording.ts";
import { type Findings, toFindings } from "./findings.ts";
import type { Inputs } from "./inputs.ts";
import type { Outcome } from "./web-links.ts";

/** One or two silent sites may well be down. */
const SILENT_HOSTS_OF_AN_OUTAGE = 3;

/** Joins what was judged here with what the service found. The summary tells of anything that went unchecked. */
export function gather(inputs: Inputs, { checks, links }: Outcome, target: string | null): Findings {
  const failed = checks.filter((check) => check.error !== null);
  const errors = [
    ...inputs.unread.map(({ message }) => message),
    ...failed.map((check) => (checks.length > 1 && check.target ? `${check.target}: ${check.error}` : check.error)),
  ];
  const pending = checks.reduce((sum, { counts }) => sum + counts.pending, 0);
  const findings = toFindings(scrubbed([...inputs.judged, ...links]), pending, {
    state: checks.find(({ state }) => state !== "done")?.state ?? "done",
    target: scrubbed(target),
    error: errors.join(" ") || null,
    cutShort: checks.find(({ cutShort }) => cutShort !== null)?.cutShort ?? null,
    leftOut: 0,
    ...(inputs.files.length > 0 && { generators: inputs.generators, notJudged: inputs.notJudged }),
  });
  if (describeShortfall(findings.summary) === null) findings.summary.error = findOwnFault(links);
  return findings;
}

/** The addresses that were read in place of those that were named. */
export function describeRedirects({ checks }: Outcome): string[] {
  return checks.flatMap(({ target, finalUrl }) =>
    finalUrl && finalUrl !== target ? `Read ${target} at ${finalUrl}` : [],
  );
}

/** What the files were taken for, and which could not be read for their format. */
export function describeReading({ generators, notJudged }: Inputs): string[] {
  const passedOver = notJudged.filter(({ files }) => files.length > 0);
  const kinds = Array.from(
    Map.groupBy(generators, ({ name }) => name),
    ([name, sites]) => {
      const files = sites.reduce((sum, site) => sum + site.files, 0);
      const config = sites.length === 1 ? sites[0]?.config : `${sites.length} sites`;
      return `${plural(files, "file")} as ${name}${config ? ` (${config})` : ""}`;
    },
  );
  return [
    ...(kinds.length > 0 ? [`Read ${kinds.join(", ")}.`] : []),
    ...passedOver.map(({ why, files }) => `Not judged: ${plural(files.length, "file")}, such as ${files[0]}. ${why}`),
  ];
}

function findOwnFault(links: LinkView[]): string | null {
  const faults = links.filter(({ reason }) => reason === "checker-error").length;
  if (faults > 0) return `A fault on our side kept ${plural(faults, "link")} from being checked.`;
  const asked = links.filter(({ url, verdict, cached }) => verdict !== "skipped" && !cached && parseAddress(url));
  const isOutage =
    asked.every(({ verdict, status }) => verdict === "unknown" && status === null) &&
    new Set(asked.map(({ url }) => hostOf(url))).size >= SILENT_HOSTS_OF_AN_OUTAGE;
  return isOutage ? "No site answered at all. The network may be down." : null;
}

/** Why a run that found nothing wrong is still no pass, or null if it is one. Files need not hold links. */
export function describeEmptiness({ counts }: Summary, { files, isOfFilesAlone }: Inputs): string | null {
  if (isOfFilesAlone && files.length === 0) return "No file was read, since all are excluded.";
  if (isOfFilesAlone && counts.unknown === 0) return null;
  if (counts.total === 0) return "There are no links to check.";
  return counts.ok + counts.broken + counts.blocked === 0 ? "No link could be checked." : null;
}
