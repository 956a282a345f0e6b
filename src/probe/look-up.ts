// Both ends of a look-up: the order that a check puts to an API's gate, and the request in which the gate sends many.

import type { Env } from "../platform/env.ts";
import { type LookUp, planLookUp, toConfirmed } from "../rules/look-ups/apis.ts";
import type { BatchApi, Confirmation } from "../rules/look-ups/batch-api.ts";
import type { Reply, Silence } from "../rules/verdict/answer.ts";
import type { Result } from "../rules/verdict/result.ts";
import { readRetryAfterMs } from "../rules/verdict/retry-after.ts";
import type { Share } from "./admission.ts";
import type { Ask } from "./gate.ts";
import type { Readings } from "./readers.ts";
import { send } from "./request.ts";

/** What came of one request to an API. */
export interface BatchOutcome {
  /** Without its body, which may tell of things that only the token can see. */
  outcome: Reply<never> | Silence;
  /** For each look-up in turn. Null when the API gave no answer. */
  confirmations: (Confirmation | null)[] | null;
  restsUntil: number;
}

/** The result for an address that its site's API confirms. Null for any other, which must then be requested. */
export async function lookUp(ask: Ask, env: Env, address: string): Promise<Result | null> {
  const plan = planLookUp(address);
  if (!plan || (plan.api.tokenSetting && !tokenFor(plan.api, env))) return null;
  const outcome = await ask({ url: plan.endpoint, method: "GET", read: "nothing", lookUp: plan.link.href });
  const confirmation = outcome.kind === "reply" && outcome.confirmation;
  return confirmation ? toConfirmed(address, plan, confirmation, Date.now()) : null;
}

/** Makes one request for look-ups that have the same endpoint. Only that endpoint's gate may call this. */
export async function sendLookUps(lookUps: [LookUp, ...LookUp[]], env: Env, share: Share): Promise<BatchOutcome> {
  const [{ api, endpoint }] = lookUps;
  const links = lookUps.map(({ link }) => link);
  const { query, json } = api.ask(links);
  const token = tokenFor(api, env);
  let replyHeaders = new Headers();
  // The token joins the request only here, so no order holds it. `send` follows no redirect.
  const fetchFromApi = async (url: RequestInfo | URL, init?: RequestInit): Promise<Response> => {
    const headers = new Headers(init?.headers);
    headers.set("accept", "application/json");
    if (json) headers.set("content-type", "application/json");
    if (token) headers.set("authorization", `Bearer ${token}`);
    const response = await fetch(url, { ...init, headers, body: json && JSON.stringify(json) });
    replyHeaders = response.headers;
    return response;
  };
  const url = query ? `${endpoint}?${query}` : endpoint;
  const outcome = await send(
    { url, method: json ? "POST" : "GET", read: "bytes" },
    env,
    { fetch: fetchFromApi },
    share,
  );
  const restsUntil = api.restsUntil?.(replyHeaders) ?? 0;
  if (outcome.kind !== "reply") return { outcome, confirmations: null, restsUntil };
  const body = outcome.reading as Readings["bytes"] | null;
  const confirmations = body && api.read(await new Response(body.bytes).json().catch(() => null), links);
  // An API says "come back later" with status 200 too.
  const retryAfterMs = readRetryAfterMs(confirmations ? outcome.status : 429, replyHeaders, Date.now());
  return { outcome: { ...outcome, retryAfterMs, reading: null }, confirmations, restsUntil };
}

/** A value that no header can hold counts as none, since the error about it would quote it. */
function tokenFor({ tokenSetting }: BatchApi, env: Env): string | null {
  const token = (tokenSetting && env[tokenSetting]?.trim()) ?? "";
  return /^[!-~]+$/.test(token) ? token : null;
}
