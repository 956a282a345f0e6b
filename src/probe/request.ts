import { version } from "../../package.json";
import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { POLITENESS, SECOND_MS } from "../rules/limits.ts";
import { isSuccess, type Reply, type Silence } from "../rules/verdict/answer.ts";
import { findTlsFault } from "../rules/verdict/certificates.ts";
import type { Share } from "./admission.ts";
import { Deadline } from "./deadline.ts";
import { OUR_FAULT, OUR_FAULT_AFTER_SENDING, type SiteRequest } from "./gate.ts";
import { memoryToRead, withPage } from "./readers.ts";
import { takeFacts } from "./reply.ts";
import { headersOfPost } from "./signature.ts";
import { conditionalHeaders } from "./validators.ts";

/** An error's body only ever refines a verdict, so it is not worth a long wait. */
const ERROR_BODY_TIMEOUT_MS = 2 * SECOND_MS;
/** A server may hang up on a reader that has kept it waiting for this long. */
const LONG_PAUSE_MS = 2 * SECOND_MS;
/** How the runtime words a limit that we have reached. Its other errors say nothing sure about whose fault they are. */
const OUR_LIMITS = /too many (?!redirects)|subrequest|exceeded|overloaded|durable object|cannot perform I\/O/i;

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
  share: Share,
): Promise<Reply | Silence> {
  const postHeaders = headersOfPost(request, Date.now());
  using deadline = new Deadline(Math.max(timeoutMs, request.timeoutMs ?? 0));
  share.noteRequests(1);
  let response: Response;
  try {
    response = await network.fetch(request.url, {
      method: request.method,
      headers: {
        ...postHeaders,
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
  } catch (error) {
    return deadline.signal.aborted ? { kind: "silence", reason: "timeout" } : judgeFailure(error);
  }
  deadline.restart(isSuccess(response.status) ? Math.max(POLITENESS.bodyTimeoutMs, timeoutMs) : ERROR_BODY_TIMEOUT_MS);
  // Awaited here, since leaving the scope aborts the request.
  return await readReply({ ...request, url: request.readAs ?? request.url }, response, deadline, share);
}

async function readReply(
  request: SiteRequest,
  response: Response,
  deadline: Deadline,
  share: Share,
): Promise<Reply | Silence> {
  const admit = (bytes: number): Promise<void> => deadline.pauseFor(share.reserve(memoryToRead(request.read, bytes)));
  try {
    const outcome = await takeFacts(request, response, {
      deadline: deadline.signal,
      admit: response.body ? admit : undefined,
    });
    // A report holds 32 MB at most, and would spell the page's address out at each place. The caller puts it back.
    if (outcome.kind === "reply") return { ...outcome, reading: withPage(outcome.reading, "") };
    return deadline.pausedMs >= LONG_PAUSE_MS ? OUR_FAULT_AFTER_SENDING : outcome;
  } catch (error) {
    logError("request-failed", error);
    return OUR_FAULT_AFTER_SENDING;
  }
}

/** Deployed, most of a site's failures arrive as statuses 520 to 530 instead. */
function judgeFailure(error: unknown): Silence {
  // A message can quote the address, whose words say nothing of the cause.
  const cause = String(error).replace(/https?:\/\/\S+/g, "");
  const tlsFault = findTlsFault(cause);
  if (tlsFault) return tlsFault;
  if (!OUR_LIMITS.test(cause)) return { kind: "silence", reason: "unavailable" };
  logError("limit-reached", cause);
  return OUR_FAULT;
}
