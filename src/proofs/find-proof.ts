import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { ProofMethod } from "../contract/sites.ts";
import type { Env } from "../platform/env.ts";
import { lookUp } from "../probe/dns.ts";
import type { Ask } from "../probe/gate.ts";
import type { TaskContext } from "../probe/tasks.ts";
import { visit } from "../probe/visit.ts";
import { hostOf, parseAddress, withoutWww } from "../rules/address/address.ts";
import { type Refusal, readingOf, refusal } from "../rules/verdict/answer.ts";
import { describeResult, toResult } from "../rules/verdict/result.ts";
import { DNS_LABEL, findBodyFailure, findDnsFailure, PROOF_PATHS } from "./tokens.ts";

export type Search = { scopes: string[] } | { failure: string; isOurFault?: boolean };

/** Looks for a site's token in the place that a method names. */
export async function findProof(
  { env, ask }: TaskContext,
  { host, token, method }: { host: string; token: string; method: ProofMethod },
): Promise<Search> {
  if (method === "dns") return findInDns(env, host, token);
  const secure = await findAt(ask, `https://${host}${PROOF_PATHS[method]}`, method, token);
  if ("scopes" in secure) return secure;
  const plain = await findAt(ask, `http://${host}${PROOF_PATHS[method]}`, method, token);
  return "scopes" in plain || !secure.hasAnswered ? plain : secure;
}

/** A host that is a CNAME can have no TXT record of its own, hence the label. One at the host itself is as good. */
async function findInDns(env: Env, host: string, token: string): Promise<Search> {
  const name = `${DNS_LABEL}.${host}`;
  const lookups = await Promise.all([lookUp(env, name, "TXT"), lookUp(env, host, "TXT")]);
  const failure = findDnsFailure(
    lookups.flatMap((lookup) => (lookup.state === "answered" ? lookup.records : [])),
    token,
  );
  if (failure === null) return { scopes: [`.${host}`] };
  const states = lookups.map((lookup) => lookup.state);
  if (states.includes("unreachable")) return { failure: "Our DNS resolver did not answer.", isOurFault: true };
  return { failure: `${name}: ${states.includes("failed") ? "The domain's name servers fail." : failure}` };
}

async function findAt(
  ask: Ask,
  url: string,
  method: keyof typeof PROOF_PATHS,
  token: string,
): Promise<Search & { hasAnswered?: boolean }> {
  const atHop = (hop: string): Refusal | null => (mayProve(hop, url, method) ? null : refusal({ reason: "excluded" }));
  const answer = await visit(ask, url, { read: "bytes", isTrial: true, atHop });
  const hasAnswered = answer.outcome.kind === "reply" || answer.redirects.length > 0;
  const reading = readingOf(answer);
  const result = toResult(url, answer, null, Date.now());
  if (result.reason === "excluded") {
    return { failure: `${url} redirects to ${answer.finalUrl}, where a token proves nothing.`, hasAnswered };
  }
  if (reading === null || result.reason === "bot-wall") {
    return { failure: `${url}: ${describeResult(result)}`, isOurFault: result.reason === "checker-error", hasAnswered };
  }
  const failure = findBodyFailure(method, legacyHookDecode(reading.bytes, "utf-8"), token);
  if (failure !== null) return { failure: `${answer.finalUrl}: ${failure}`, hasAnswered };
  return { scopes: [...new Set([hostOf(url), hostOf(answer.finalUrl)])] };
}

/**
 * A redirect may change the scheme and add or drop `www`. Only the home page may move to another path: elsewhere on
 * a host, a wiki's editor or the owner of a subdirectory could put a token.
 */
function mayProve(hop: string, url: string, method: keyof typeof PROOF_PATHS): boolean {
  const host = parseAddress(hop)?.host;
  if (host === undefined || withoutWww(host) !== withoutWww(hostOf(url))) return false;
  const [to, from] = [new URL(hop), new URL(url)];
  return to.port === "" && (method === "meta" || (to.pathname === from.pathname && to.search === from.search));
}
