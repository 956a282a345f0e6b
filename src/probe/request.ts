import { version } from "../../package.json";
import { LIMITS, POLITENESS, SECOND_MS } from "../rules/limits.ts";
import { isSuccess, type Reply, type Silence } from "../rules/verdict/answer.ts";
import { findRefresh, readLocation } from "../rules/verdict/forwarding.ts";
import { readRetryAfterMs } from "../rules/verdict/retry-after.ts";
import { findWall } from "../rules/verdict/walls.ts";
import { Body } from "./body.ts";
import { Deadline } from "./deadline.ts";
import type { SiteRequest } from "./gate.ts";
import { type PageReading, type ReaderName, readBody } from "./readers.ts";

/** An error's body only ever refines a verdict, so it is not worth a long wait. */
const ERROR_BODY_TIMEOUT_MS = 2 * SECOND_MS;
/** The readers that ask only whether a reader of the link gets to a page. */
const PAGE_JUDGES: ReaderName[] = ["nothing", "signs", "anchors"];

export function userAgent(publicUrl: string): string {
  return `Doorknock/${version} (+${publicUrl.replace(/\/+$/, "")}/bot)`;
}

/**
 * Makes one request, with headers of our own and nothing else. Only a host's gate may call this: it is the
 * gate that keeps the pace and judges the address.
 */
export async function send(
  request: SiteRequest,
  publicUrl: string,
  network: Pick<Fetcher, "fetch">,
): Promise<Reply | Silence> {
  using deadline = new Deadline(POLITENESS.headersTimeoutMs);
  let response: Response;
  try {
    response = await network.fetch(request.url, {
      method: request.method,
      headers: {
        ...request.post?.headers,
        "user-agent": userAgent(publicUrl),
        // Some sites answer 404 or 406 to a client that does not ask for HTML, or for any language.
        accept: "text/html,application/xhtml+xml,*/*;q=0.8",
        "accept-language": "en,*;q=0.5",
        "accept-encoding": "gzip, br",
      },
      body: request.post?.body,
      redirect: "manual",
      // Cloudflare's cache would otherwise answer for the site, and can turn HEAD into GET.
      cache: "no-store",
      signal: deadline.signal,
    });
  } catch {
    // Local workerd names no cause. Deployed, these failures arrive as statuses 520 to 530.
    return { kind: "silence", reason: deadline.signal.aborted ? "timeout" : "unavailable" };
  }
  deadline.restart(isSuccess(response.status) ? POLITENESS.bodyTimeoutMs : ERROR_BODY_TIMEOUT_MS);
  // Awaited here, since leaving the scope aborts the request.
  return await takeFacts(request, response, new Body(response.body, deadline.signal));
}

async function takeFacts(request: SiteRequest, { status, headers }: Response, body: Body): Promise<Reply | Silence> {
  const contentType = headers.get("content-type");
  const { reading, start = "" } = isSuccess(status)
    ? await readBody(request.read, body, { url: request.url, contentType })
    : { reading: null, start: status >= 400 ? new TextDecoder().decode(await body.bytes(LIMITS.errorBodyBytes)) : "" };
  // Half a page's links or half a sitemap would pass for all of them.
  if (body.ending === "broken" && reading !== null && (request.read === "links" || request.read === "sitemap")) {
    return { kind: "silence", reason: "unavailable", evidence: "The connection broke in the middle of the page." };
  }
  const wall = findWall({ status, headers, bodyStart: start });
  // A reader of links reports a meta refresh as one of them, and a dead page is dead wherever it leads.
  const staysHere = !PAGE_JUDGES.includes(request.read) || (reading as PageReading | null)?.deadSign;
  return {
    kind: "reply",
    status,
    location: readLocation(headers.get("location")),
    refresh: staysHere || wall || status >= 400 ? null : findRefresh(request.url, headers.get("refresh"), start),
    contentType,
    setsCookie: headers.has("set-cookie"),
    wall,
    edgeCode: status === 403 || status === 530 ? Number(/^error code: (\d+)/.exec(start)?.[1]) || null : null,
    retryAfterMs: readRetryAfterMs(status, headers, Date.now()),
    reading,
  };
}
