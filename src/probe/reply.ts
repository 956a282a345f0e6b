import { LIMITS } from "../rules/limits.ts";
import { findFalseError } from "../rules/site-rules/site-rules.ts";
import { isSuccess, type Reply, type Silence } from "../rules/verdict/answer.ts";
import { findEdgeCode } from "../rules/verdict/edge-code.ts";
import { findRefresh, readLocation } from "../rules/verdict/forwarding.ts";
import { readRetryAfterMs } from "../rules/verdict/retry-after.ts";
import { findWall } from "../rules/verdict/walls.ts";
import { Body, type ReadingTerms } from "./body.ts";
import type { SiteRequest } from "./gate.ts";
import { readBody, readsWhole } from "./readers.ts";
import { readValidators } from "./validators.ts";

/** Takes the facts from a response, which must have been fetched with `encodeResponseBody: "manual"`. */
export async function takeFacts(
  { url, read, fragments }: Pick<SiteRequest, "url" | "read" | "fragments">,
  response: Response,
  terms: ReadingTerms,
): Promise<Reply | Silence> {
  const { status, headers } = response;
  const body = new Body(response.body, terms, headers.get("content-encoding"));
  const contentType = headers.get("content-type");
  const { reading, start = "" } = isSuccess(status)
    ? await readBody(read, body, { url, contentType, fragments })
    : { reading: null, start: status >= 400 ? new TextDecoder().decode(await body.bytes(LIMITS.errorBodyBytes)) : "" };
  const silence = isSuccess(status) && readsWhole(read) ? findSilence(body, reading !== null) : null;
  if (silence) return silence;

  const wall = findWall({ status, headers, bodyStart: start });
  // A dead page is dead wherever it leads.
  const isDead = reading !== null && "deadSign" in reading && reading.deadSign !== null;
  return {
    kind: "reply",
    status,
    location: readLocation(headers.get("location")),
    refresh: isDead || wall || status >= 400 ? null : findRefresh(url, headers.get("refresh"), start),
    contentType,
    setsCookie: headers.has("set-cookie"),
    wall,
    finding: status >= 400 ? findFalseError(url, status, headers, start) : undefined,
    edgeCode: findEdgeCode(status, start),
    retryAfterMs: readRetryAfterMs(status, headers, Date.now()),
    validators: readsWhole(read) ? readValidators(headers, Date.now()) : undefined,
    reading,
  };
}

function findSilence({ ending }: Body, hasReading: boolean): Silence | null {
  if (ending === "too-slow" && !hasReading) return { kind: "silence", reason: "timeout" };
  if (ending !== "broken") return null;
  return {
    kind: "silence",
    reason: "unavailable",
    evidence: "The connection broke in the middle of the page, or the page is damaged.",
  };
}
