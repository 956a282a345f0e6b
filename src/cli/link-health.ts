import type { Doorknock } from "../client/client.ts";
import type { LinkHealthView } from "../contract/monitors.ts";
import { chunks } from "../platform/chunks.ts";
import { LIMITS } from "../rules/limits.ts";

/** For a request that names watched links. */
export const URLS_A_REQUEST = { count: LIMITS.urlsPerHealthQuery, size: 1_000_000 };

/** Of any number of links. Health is known only for those that one of the account's monitors watches. */
export async function healthOf(client: Doorknock, links: Iterable<string>): Promise<LinkHealthView[]> {
  const all: LinkHealthView[] = [];
  for (const urls of chunks(links, URLS_A_REQUEST)) all.push(...(await client.monitors.linkHealth({ urls })).items);
  return all;
}
