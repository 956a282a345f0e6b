import pLimit from "p-limit";
import type { CheckPlugin } from "../checks/owner/plugin.ts";
import type { CheckRun } from "../checks/owner/run.ts";
import { MOST_LINKS_A_PAGE } from "../checks/read.ts";
import { repairsWanted, takesRequests } from "../checks/suggestions.ts";
import type { RepairKind } from "../contract/checks.ts";
import type { Repair } from "../contract/repairs.ts";
import { logError } from "../platform/log.ts";
import type { READ_BYTES } from "../probe/readers.ts";
import { ArchiveRepairer } from "./archive.ts";
import { HttpsRepairer } from "./https.ts";
import { findHostsWithPatterns } from "./patterns.ts";
import type { Repairer } from "./repairer.ts";
import { oldHostOf } from "./rewrites.ts";
import { RewriteRepairer } from "./rewritten.ts";

/**
 * How many origins are repaired at once. A comparison holds its pages in memory, so a host starts with the small
 * reader, which does for most, and waits for one of a few larger readers if it must.
 */
export const ORIGINS_AT_ONCE = { "few-bytes": 128, bytes: 4 } as const satisfies Record<
  keyof typeof READ_BYTES,
  number
>;

/** Makes the repairs that take requests, once every link has its verdict. */
export function repairPlugin(run: CheckRun): CheckPlugin | null {
  if (run.check.terms.suggest.length === 0) return null;
  return {
    async afterVerdicts(): Promise<void> {
      const open = findOpenLinks(run);
      await Promise.all([
        // The Archive's pace is the same for any number of links, so they go one after another.
        repairEach(run, "archive", new ArchiveRepairer(run), open.archive),
        rewriteAll(run, open.rewritten),
        compareAll(run, open.https),
      ]);
    },
  };
}

function findOpenLinks({ check, stored }: CheckRun): Record<RepairKind, string[]> {
  const open: Record<RepairKind, string[]> = { https: [], archive: [], rewritten: [] };
  for (let after: string | undefined = ""; after !== undefined; ) {
    const links = stored.links.list({ limit: MOST_LINKS_A_PAGE, after });
    for (const { url, result, citedAt, repairs } of links) {
      for (const kind of repairsWanted(check.terms.suggest)) {
        if (!repairs[kind] && takesRequests(kind, url, result, citedAt !== null)) open[kind].push(url);
      }
    }
    after = links[MOST_LINKS_A_PAGE - 1]?.url;
  }
  return open;
}

async function rewriteAll(run: CheckRun, urls: string[]): Promise<void> {
  if (urls.length === 0) return;
  const byHost = Map.groupBy(urls, oldHostOf);
  const hosts = await run.patiently(() => findHostsWithPatterns(run.env.DB, [...byHost.keys()]));
  await pLimit(ORIGINS_AT_ONCE["few-bytes"]).map(hosts, (host) =>
    repairEach(run, "rewritten", new RewriteRepairer(run), byHost.get(host) ?? []),
  );
}

async function compareAll(run: CheckRun, urls: string[]): Promise<void> {
  const [small, large] = [pLimit(ORIGINS_AT_ONCE["few-bytes"]), pLimit(ORIGINS_AT_ONCE.bytes)];
  const isTooLarge = (repair: Repair): boolean => "obstacle" in repair && repair.obstacle === "too-large";
  await Promise.all(
    [...Map.groupBy(urls, (url) => new URL(url).origin)].map(async ([origin, own]) => {
      const rest = await small(() =>
        repairEach(run, "https", new HttpsRepairer(run, origin, "few-bytes"), own, isTooLarge),
      );
      if (rest.length > 0) await large(() => repairEach(run, "https", new HttpsRepairer(run, origin, "bytes"), rest));
    }),
  );
}

/** Repairs the links one after another, up to the first whose repair `stopsAt`. Returns that one and those after it. */
async function repairEach(
  run: CheckRun,
  kind: RepairKind,
  repairer: Repairer,
  urls: string[],
  stopsAt: (repair: Repair) => boolean = () => false,
): Promise<string[]> {
  const { links } = run.stored;
  for (const [index, url] of urls.entries()) {
    const [link] = links.list({ urls: [url], limit: 1 });
    if (!link) continue;
    const repair = await repairer.repair(link).catch((error: unknown): Repair => {
      if (run.check.state !== "running") throw error;
      logError("repair-failed", error, { kind, check: run.check.id });
      return { obstacle: "our-fault" };
    });
    if (repair && stopsAt(repair)) return urls.slice(index);
    if (repair) links.addRepair(url, kind, repair);
  }
  return [];
}
