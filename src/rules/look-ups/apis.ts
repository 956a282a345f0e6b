/** Which links are looked up in which API. A look-up can only confirm a link, so any doubt leaves it to be requested. */
import { drawsHeadings } from "../site-rules/site-rules.ts";
import { isFragmentMissing } from "../verdict/fragments.ts";
import type { Result } from "../verdict/result.ts";
import type { BatchApi, Confirmation, Move } from "./batch-api.ts";
import { CRATES_IO } from "./crates-io.ts";
import { GITHUB } from "./github.ts";
import { WIKIMEDIA } from "./wikimedia.ts";

const APIS = [GITHUB, WIKIMEDIA, CRATES_IO];
/** Keeps a full request's reply within what its reader holds. */
const LONGEST_ADDRESS = 1000;

export interface LookUp {
  api: BatchApi;
  /** The address, as https. */
  link: URL;
  endpoint: string;
  share: number;
}

/** `address` has no fragment. */
export function planLookUp(address: string): LookUp | null {
  const link = URL.parse(address);
  if (link?.port !== "" || address.length > LONGEST_ADDRESS) return null;
  link.protocol = "https:";
  for (const api of APIS) {
    const cover = api.cover(link);
    if (cover) return { api, link, ...cover };
  }
  return null;
}

/** Whether reading the page could show one of the fragments to be missing. */
export function needsPage(address: string, fragments: string[]): boolean {
  return !drawsHeadings(address, true) && fragments.some((fragment) => isFragmentMissing(fragment, () => false));
}

export function evidenceOf({ name }: BatchApi): string {
  return `Confirmed by ${name}. The page itself was not requested.`;
}

/** The result that a request for the address would have had. */
export function toConfirmed(address: string, { api, link }: LookUp, { moves }: Confirmation, now: number): Result {
  // Each of these sites sends http to https.
  const all: Move[] = link.href === address ? moves : [{ status: 301, to: link.href }, ...moves];
  return {
    reason: all.length > 0 ? "redirected" : "ok",
    evidence: evidenceOf(api),
    status: 200,
    finalUrl: all.at(-1)?.to,
    redirects: all.map(({ status }, index) => ({ url: all[index - 1]?.to ?? address, status })),
    checkedAt: now,
  };
}
