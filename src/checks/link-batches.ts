import { enqueue, MESSAGE_LIMIT, type Work } from "../jobs.ts";
import { chunks } from "../platform/chunks.ts";
import type { Env } from "../platform/env.ts";
import { parseAddress } from "../rules/address/address.ts";
import { groupBy } from "../rules/groups.ts";

/**
 * Beyond its first hosts, a check is let out at a steady rate. That keeps the queue short for other checks, spares
 * the resolver, and bounds a local run's memory, where each gate holds 330 KB until ten seconds after its work.
 */
const WIDTH = { hostsAtOnce: 2500, hostsASecond: 180 };

/** Pending links of one check, on their way to their gates. */
export interface LinkBatch extends Work {
  kind: "links";
  checkId: string;
  urls: string[];
}

/** The busiest host sets a check's time, so its links go first. Links to one page travel together. */
export async function sendLinks(env: Env, checkId: string, urls: string[]): Promise<void> {
  const links = urls.map((url) => ({ url, address: parseAddress(url) }));
  const hosts = [...groupBy(links, ({ address }) => address?.host).values()].sort((a, b) => b.length - a.length);
  const ranks = new Map(
    hosts.flatMap((own, rank) =>
      [...groupBy(own, ({ address }) => address?.href).values()].flat().map(({ url }) => [url, rank] as const),
    ),
  );
  const batches = [...chunks(ranks.keys(), MESSAGE_LIMIT)];
  await enqueue<LinkBatch>(
    env.WORK,
    batches.map((urls, index) => ({ kind: "links", checkId, urls, goesFirst: index === 0 && batches.length > 2 })),
    ({ urls: [first = ""] }) => delaySecondsFor(ranks.get(first) ?? 0),
  );
}

function delaySecondsFor(hostsAhead: number): number {
  return hostsAhead < WIDTH.hostsAtOnce ? 0 : Math.round(hostsAhead / WIDTH.hostsASecond);
}
