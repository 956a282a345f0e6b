import type { Doorknock } from "../../client/client.ts";
import type { LinkView, Suggestion } from "../../contract/checks.ts";
import { SUGGESTED_ON_REQUEST } from "../../contract/repair-kinds.ts";
import type { PlacedLink } from "../check/findings.ts";
import { runChecks } from "../check/run-checks.ts";
import type { Outcome } from "../check/web-links.ts";
import type { FixOptions } from "../fix.ts";
import { interrupted } from "../interrupt.ts";
import { healthOf } from "../link-health.ts";
import { WEB_KINDS } from "./kinds.ts";

const MOST_ROUNDS = 4;

export interface Repairs {
  /** Of the files' own links. */
  outcome: Outcome;
  byUrl: Map<string, Suggestion>;
  /** Broken links with an archive copy that is not used, because they are not known to be dead. */
  heldBack: Set<string>;
}

export async function findRepairs(client: Doorknock, listed: PlacedLink[], options: FixOptions): Promise<Repairs> {
  const kinds = WEB_KINDS.filter((kind) => options.only?.includes(kind) ?? true);
  const terms = { ...options, suggest: SUGGESTED_ON_REQUEST.filter((kind) => kinds.includes(kind)) };
  const outcome = await runChecks(client, { pages: [], listed }, terms);
  const byUrl = chooseRepairs(outcome.links, kinds);

  // A new address may have a better one in turn. Found now, it leaves nothing for a second run to change.
  const asked = new Set(listed.map(({ url }) => url));
  const living = kinds.filter((kind) => kind !== "archive");
  const laterTerms = { ...terms, suggest: terms.suggest.filter((kind) => kind !== "archive") };
  for (let round = 1; round < MOST_ROUNDS && !interrupted.aborted; round++) {
    const urls = new Set(
      [...byUrl.values()].filter((repair) => mayImprove(repair) && !asked.has(repair.url)).map(({ url }) => url),
    );
    if (urls.size === 0) break;
    for (const url of urls) asked.add(url);
    const fresh = [...urls].map((url) => ({ url, sources: [], sourceCount: 0 }));
    const { links } = await runChecks(client, { pages: [], listed: fresh }, laterTerms);
    for (const [url, repair] of chooseRepairs(links, living)) byUrl.set(url, repair);
  }

  const archived = [...byUrl].filter(([, { kind }]) => kind === "archive").map(([url]) => url);
  const dead = options.archiveNow ? new Set(archived) : await findDead(client, archived);
  const heldBack = new Set(archived.filter((url) => !dead.has(url)));
  for (const url of heldBack) byUrl.delete(url);
  return { outcome, byUrl, heldBack };
}

async function findDead(client: Doorknock, urls: string[]): Promise<Set<string>> {
  return new Set((await healthOf(client, urls)).filter(({ health }) => health === "dead").map(({ url }) => url));
}

function chooseRepairs(links: LinkView[], kinds: Suggestion["kind"][]): Map<string, Suggestion> {
  return new Map(
    links.flatMap(({ url, suggestions }) => {
      const [best] = kinds.flatMap((kind) => suggestions.filter((suggestion) => suggestion.kind === kind));
      return best ? [[url, best]] : [];
    }),
  );
}

/** The end of a move can only gain https, and a copy is final. */
function mayImprove({ kind, url }: Suggestion): boolean {
  return kind === "moved" ? url.startsWith("http:") : kind !== "archive";
}
