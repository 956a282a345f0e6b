import { version } from "../../package.json";
import type { Env } from "../platform/env.ts";
import { POLITENESS, SECOND_MS } from "../rules/limits.ts";
import { isSuccess, type Reply, type Silence } from "../rules/verdict/answer.ts";
import { Deadline } from "./deadline.ts";
import type { SiteRequest } from "./gate.ts";
import { takeFacts } from "./reply.ts";
import { headersOfPost } from "./signature.ts";
import { conditionalHeaders } from "./validators.ts";

/** An error's body only ever refines a verdict, so it is not worth a long wait. */
const ERROR_BODY_TIMEOUT_MS = 2 * SECOND_MS;

export function userAgent(publicUrl: string): string {
  return `Doorknock/${version} (+${publicUrl.replace(/\/+$/, "")}/bot)`;
}

/**
 * Makes one request, with headers of our own and nothing else. Only a host's gate may call this: it is the
 * gate that keeps the pace and judges the address.
 */
export async function send(
  request: SiteRequest,
  {
    PUBLIC_URL: publicUrl,
    TIMEOUT_MS: timeoutMs = POLITENESS.headersTimeoutMs,
  }: Pick<Env, "PUBLIC_URL" | "TIMEOUT_MS">,
  network: Pick<Fetcher, "fetch">,
): Promise<Reply | Silence> {
  using deadline = new Deadline(timeoutMs);
  let response: Response;
  try {
    response = await network.fetch(request.url, {
      method: request.method,
      headers: {
        ...headersOfPost(request, Date.now()),
        ...(request.validators && conditionalHeaders(request.validators)),
        "user-agent": userAgent(publicUrl),
        // Some sites answer 404 or 406 to a client that does not ask for HTML, or for any language.
        accept: "text/html,application/xhtml+xml,*/*;q=0.8",
        "accept-language": "en,*;q=0.5",
        "accept-encoding": "gzip, br",
      },
      body: request.post?.body,
      redirect: "manual",
      // We unpack the body ourselves, as browsers do.
      encodeResponseBody: "manual",
      // Cloudflare's cache would otherwise answer for the site, and can turn HEAD into GET.
      cache: "no-store",
      signal: deadline.signal,
    });
  } catch {
    // Local workerd names no cause. Deployed, these failures arrive as statuses 520 to 530.
    return { kind: "silence", reason: deadline.signal.aborted ? "timeout" : "unavailable" };
  }
  deadline.restart(isSuccess(response.status) ? Math.max(POLITENESS.bodyTimeoutMs, timeoutMs) : ERROR_BODY_TIMEOUT_MS);
  // Awaited here, since leaving the scope aborts the request.
  return await takeFacts({ ...request, url: request.readAs ?? request.url }, response, deadline.signal);
}
