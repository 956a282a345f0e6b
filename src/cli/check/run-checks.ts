import pLimit from "p-limit";
import type { Doorknock } from "../../client/client.ts";
import type { ChecksCreateParams } from "../../client/operations.ts";
import type { CheckView, LinkView } from "../../contract/checks.ts";
import type { ReportedLink } from "../../contract/formats/report.ts";
import { chunks } from "../../platform/chunks.ts";
import { LIMITS } from "../../rules/limits.ts";
import { percentDecoded } from "../../rules/verdict/fragments.ts";
import { catchInterrupts, interrupted } from "../interrupt.ts";
import { withAccepted } from "./accept.ts";
import { judged, type PlacedLink } from "./findings.ts";
import { isLeftOut } from "./patterns.ts";
import { Progress } from "./progress.ts";
import { type Settings, termsOf } from "./settings.ts";
import type { Outcome } from "./web-links.ts";

/** One list, well inside the API's limit on a body. */
const LIST = { count: LIMITS.links, size: 4 * 1024 * 1024 };

export interface Subjects {
  pages: string[];
  /** Whether each page is where a crawl starts. */
  isCrawl?: boolean;
  listed: PlacedLink[];
}

interface Part {
  request: ChecksCreateParams;
  /** For a list: the service does not know where its links stand. */
  listed?: PlacedLink[];
}

/** Runs as many checks as the subjects take, side by side, and shows their progress. Ctrl-C cancels them. */
export async function runChecks(client: Doorknock, subjects: Subjects, settings: Settings): Promise<Outcome> {
  const parts: Part[] = [
    ...subjects.pages.map((url) => ({ request: subjects.isCrawl ? { site: url } : { page: url } })),
    ...[...chunks(subjects.listed, LIST)].map((listed) => ({ request: { urls: listed.map(toSent) }, listed })),
  ];
  const progress = new Progress(process.stderr);
  const giveUp = new AbortController();
  const signal = AbortSignal.any([interrupted, giveUp.signal]);
  catchInterrupts();
  const run = async ({ request, listed }: Part): Promise<{ check: CheckView; links: ReportedLink[] }> => {
    const waiting = { cancelWhen: signal, onProgress: (now: CheckView) => progress.update(now) };
    const { links: results, ...check } = await client.check({ ...request, ...termsOf(settings) }, waiting);
    progress.update(check);
    const links = results.map((link) => withAccepted(link, settings.accept ?? []));
    return {
      check,
      links: listed
        ? placeResults(listed, links, check)
        : links.map((link) => (isLeftOut(settings, link.url) ? judged(link, "excluded") : link)),
    };
  };
  const inTurn = pLimit(LIMITS.runningChecks);
  const runs = parts.map((part) =>
    inTurn(() => (giveUp.signal.aborted ? Promise.reject(giveUp.signal.reason) : run(part))),
  );
  try {
    const done = await Promise.all(runs);
    return { checks: done.map(({ check }) => check), links: done.flatMap(({ links }) => links) };
  } finally {
    // When one is refused, the others must not run on unread.
    giveUp.abort();
    await Promise.allSettled(runs);
    progress.clear();
  }
}

/** Of an overlong URL, just enough for the service to call it so. */
function toSent({ url }: PlacedLink): string {
  return url.slice(0, LIMITS.urlLength + 1);
}

/** Gives each result the spelling and the places that its link has in the user's files. */
function placeResults(listed: PlacedLink[], results: LinkView[], check: CheckView): ReportedLink[] {
  const byUrl = new Map(results.map((result) => [result.url, result]));
  // Versions of the URL standard differ in what they escape, and Node's need not be the service's.
  const byDecoded = new Map(results.map((result) => [percentDecoded(result.url), result]));
  const isWhole = check.state === "done" && check.cutShort === null;
  return listed.flatMap((link) => {
    const { url, sources, sourceCount } = link;
    if (url.length > LIMITS.urlLength) return judged(link, "over-limit");
    const result = byUrl.get(url) ?? byDecoded.get(percentDecoded(url));
    if (result) return { ...result, url, sources, sourceCount };
    return isWhole ? judged(link, "checker-error") : [];
  });
}
