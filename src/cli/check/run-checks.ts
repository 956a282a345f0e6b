import type { CheckView, LinkView } from "../../contract/checks.ts";
import { chunks } from "../../platform/chunks.ts";
import { LIMITS } from "../../rules/limits.ts";
import { percentDecoded } from "../../rules/verdict/fragments.ts";
import type { ApiClient, CheckRequest, CheckTerms } from "../api-client.ts";
import { catchInterrupts, interrupted } from "../interrupt.ts";
import { judged, type PlacedLink } from "./findings.ts";
import { Progress } from "./progress.ts";

/** One list, well inside the API's limit on a body. */
const LIST = { count: LIMITS.links, size: 4 * 1024 * 1024 };

export interface Subjects {
  pages: string[];
  /** Whether each page is where a crawl starts. */
  isCrawl?: boolean;
  listed: PlacedLink[];
}

export interface Outcome {
  checks: CheckView[];
  links: LinkView[];
}

interface Part {
  request: CheckRequest;
  /** For a list: the service does not know where its links stand. */
  listed?: PlacedLink[];
}

/** Runs as many checks as the subjects take, side by side, and shows their progress. Ctrl-C cancels them. */
export async function runChecks(client: ApiClient, subjects: Subjects, terms: CheckTerms): Promise<Outcome> {
  const parts: Part[] = [
    ...subjects.pages.map((url) => ({ request: subjects.isCrawl ? { site: url } : { page: url } })),
    ...[...chunks(subjects.listed, LIST)].map((listed) => ({ request: { urls: listed.map(toSent) }, listed })),
  ];
  const progress = new Progress(process.stderr);
  const giveUp = new AbortController();
  const signal = AbortSignal.any([interrupted, giveUp.signal]);
  catchInterrupts();
  const runs = parts.map(async ({ request, listed }) => {
    const id = await client.startCheck({ ...request, ...terms });
    const check = await client.waitForCheck(id, { signal, onProgress: (now) => progress.update(now) });
    progress.update(check);
    const links: LinkView[] = [];
    for await (const link of client.links(id)) links.push(link);
    return { check, links: listed ? placeResults(listed, links, check) : links };
  });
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
function placeResults(listed: PlacedLink[], results: LinkView[], check: CheckView): LinkView[] {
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
