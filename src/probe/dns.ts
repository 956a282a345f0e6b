import { z } from "zod";
import type { Env } from "../platform/env.ts";
import { domainOf } from "../rules/address/address.ts";
import { isPrivateHost } from "../rules/address/guard.ts";
import { HOUR_MS, POLITENESS, SECOND_MS } from "../rules/limits.ts";
import { type Refusal, refusal, type Silence } from "../rules/verdict/answer.ts";
import { findParkingServer } from "../rules/verdict/parking.ts";
import { Deadline } from "./deadline.ts";
import { userAgent } from "./request.ts";

const TYPES = { A: 1, NS: 2, TXT: 16, AAAA: 28 } as const;
const [NOERROR, NXDOMAIN] = [0, 3];

/** A failure is believed just long enough for the links that are waiting, and not until their retry. */
const FAILURE_TTL_MS = SECOND_MS;
const SHORTEST_TTL_MS = 5 * SECOND_MS;

const DnsReply = z.object({
  Status: z.number(),
  Answer: z.array(z.object({ type: z.number(), TTL: z.number().default(0), data: z.string() })).default([]),
});

/** `failed` is the fault of the name's own servers; `unreachable` is our resolver's. */
export type Lookup = { state: "answered"; records: string[]; ttlMs: number } | { state: "failed" | "unreachable" };

/** Asks the second resolver when the first does not answer. A name that does not exist has no records. */
export async function lookUp(env: Env, name: string, type: keyof typeof TYPES): Promise<Lookup> {
  const lookup = await query(env, env.DNS_URL, name, type);
  return lookup.state === "unreachable" && env.SECOND_DNS_URL ? query(env, env.SECOND_DNS_URL, name, type) : lookup;
}

/** One DNS-over-HTTPS query. */
async function query(env: Env, resolver: string, name: string, type: keyof typeof TYPES): Promise<Lookup> {
  using deadline = new Deadline(POLITENESS.headersTimeoutMs / 2);
  try {
    const url = new URL(resolver);
    url.searchParams.set("name", name);
    url.searchParams.set("type", type);
    const headers = { accept: "application/dns-json", "user-agent": userAgent(env.PUBLIC_URL) };
    const response = await fetch(url, { headers, signal: deadline.signal });
    const { Status, Answer } = DnsReply.parse(await response.json());
    if (Status !== NOERROR && Status !== NXDOMAIN) return { state: "failed" };
    return {
      state: "answered",
      records: Answer.filter((record) => record.type === TYPES[type]).map((record) => record.data),
      ttlMs: Math.min(HOUR_MS, ...Answer.map((record) => record.TTL * SECOND_MS)),
    };
  } catch {
    return { state: "unreachable" };
  }
}

/** What DNS says about requesting a host: `obstacle` is null when it may be asked. */
export interface Resolution {
  obstacle: Refusal | Silence | null;
  ttlMs: number;
}

export const LOOKUPS_A_HOST = 3;

export async function resolveHost(env: Env, host: string): Promise<Resolution> {
  const [v4, v6, servers] = await Promise.all([
    lookUp(env, host, "A"),
    lookUp(env, host, "AAAA"),
    lookUp(env, domainOf(host), "NS"),
  ]);
  const obstacle = findObstacle(host, v4, v6, servers);
  if (obstacle) return { obstacle, ttlMs: FAILURE_TTL_MS };
  const ttls = [v4, v6].flatMap((lookup) => (lookup.state === "answered" ? [lookup.ttlMs] : []));
  return { obstacle, ttlMs: Math.max(SHORTEST_TTL_MS, Math.min(...ttls)) };
}

function findObstacle(host: string, v4: Lookup, v6: Lookup, servers: Lookup): Refusal | Silence | null {
  const addresses = [...recordsOf(v4), ...recordsOf(v6)];
  if (addresses.some(isPrivateHost)) {
    return refusal({ reason: "private-address", evidence: "Its name resolves to a private address." });
  }
  if (v4.state === "unreachable" || v6.state === "unreachable") {
    return { kind: "silence", reason: "checker-error", evidence: "Our DNS resolver did not answer." };
  }
  const parking = findParkingServer(domainOf(host), recordsOf(servers));
  if (parking) return refusal({ reason: "parked", evidence: `Its name servers are a parking service's: ${parking}.` });
  // Many name servers fail on AAAA alone, and browsers carry on with IPv4.
  if (v4.state === "failed" || (v6.state === "failed" && addresses.length === 0)) {
    return { kind: "silence", reason: "unavailable", evidence: "The domain's name servers fail." };
  }
  return addresses.length === 0 ? refusal({ reason: "no-such-host" }) : null;
}

function recordsOf(lookup: Lookup): string[] {
  return lookup.state === "answered" ? lookup.records : [];
}
