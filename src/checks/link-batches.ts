import type { Env } from "../env.ts";
import { enqueue, MESSAGE_LIMIT, type Work } from "../jobs.ts";
import { parseAddress } from "../rules/address.ts";
import { chunks } from "../rules/chunks.ts";
import { groupBy } from "../rules/groups.ts";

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
  const ordered = hosts.flatMap((own) => [...groupBy(own, ({ address }) => address?.href).values()].flat());
  const batches = [
    ...chunks(
      ordered.map(({ url }) => url),
      MESSAGE_LIMIT,
    ),
  ];
  await enqueue<LinkBatch>(
    env.WORK,
    batches.map((urls, index) => ({ kind: "links", checkId, urls, goesFirst: index === 0 && batches.length > 2 })),
  );
}
