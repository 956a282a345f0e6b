/** Questions to the Wayback Machine's CDX server, and what its replies mean. */

import { z } from "zod";
import { obstacleFor, type Repair, WAYBACK_HOST } from "../contract/repairs.ts";
import { parseAddress, withoutFragment } from "../rules/address/address.ts";
import { MINUTE_MS } from "../rules/limits.ts";
import { type Answer, readingOf } from "../rules/verdict/answer.ts";
import { judge } from "../rules/verdict/verdict.ts";

/**
 * The server allows 30 requests a minute, and blocks for an hour those who go on within a minute of a 429.
 * It can take a minute to answer.
 */
export const WAYBACK_PACE = { spacingMs: MINUTE_MS / 24, backoffMs: MINUTE_MS, timeoutMs: MINUTE_MS } as const;

const Rows = z.array(z.array(z.string()));
const Capture = z.object({
  timestamp: z.string().regex(/^\d{14}$/),
  original: z.string().refine((url) => parseAddress(url) !== null),
  statuscode: z.literal("200"),
});

/** As in `20190328120000`, in UTC. */
export function waybackTime(time: number): string {
  return new Date(time).toISOString().replace(/\D/g, "").slice(0, 14);
}

/**
 * The queries to make in turn until one finds a capture. Under load the Archive gives false empty replies, so the
 * last one asks again about all time.
 */
export function captureQueries(address: string, citedAt: number | null, now: number): string[] {
  const latest = { to: waybackTime(now), limit: "-1" };
  const cited = citedAt === null ? null : waybackTime(citedAt);
  const ranges: Record<string, string>[] =
    cited === null ? [latest, latest] : [{ to: cited, limit: "-1" }, { from: cited, limit: "1" }, latest];
  // Unless it is told to match exactly, the server takes a * at the end of an address for a wildcard.
  const question = { url: address, matchType: "exact", output: "json", filter: "statuscode:200" };
  return ranges.map(
    (range) => `https://${WAYBACK_HOST}/cdx/search/cdx?${new URLSearchParams({ ...question, ...range })}`,
  );
}

/** The capture that a reply names, or why that is not known. Null for a well-formed reply that names none. */
export function readCapture(answer: Answer<{ bytes: Uint8Array }>): Repair | null {
  const finding = judge(answer);
  const text = new TextDecoder().decode(readingOf(answer)?.bytes);
  const rows = parseRows(text);
  if (rows === null) {
    const isWithheld = finding.reason === "forbidden" || text.includes("AccessControlException");
    return { obstacle: obstacleFor(finding, isWithheld ? "withheld" : "archive-silent") };
  }
  const [names = [], values] = rows;
  if (values === undefined && (rows.length === 0 || names.includes("timestamp"))) return null;
  const { data } = Capture.safeParse(Object.fromEntries(names.map((name, column) => [name, values?.[column]])));
  if (!data) return { obstacle: "archive-silent" };
  return { url: new URL(`https://${WAYBACK_HOST}/web/${data.timestamp}/${withoutFragment(data.original)}`).href };
}

function parseRows(text: string): string[][] | null {
  try {
    return Rows.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
