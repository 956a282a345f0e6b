import type { LinkView } from "../contract/checks.ts";
import { FORMATS, type FormatName } from "../contract/formats/formats.ts";
import { WORST_FIRST } from "../contract/formats/report.ts";
import type { Env } from "../platform/env.ts";
import type { Verdict } from "../rules/verdict/reasons.ts";
import { type Check, viewCheck } from "./check.ts";
import { eachLink } from "./read.ts";

const CHUNK_LENGTH = 64 * 1024;

/** A check's results as a download, problems first. It is read only as fast as it is taken. */
export function exportCheck(
  env: Env,
  check: Check,
  format: FormatName,
  wanted: readonly Verdict[] = WORST_FIRST,
): Response {
  const { mediaType, extension, write } = FORMATS[format];
  const verdicts = WORST_FIRST.filter((verdict) => wanted.includes(verdict));
  // The id is left out: a report can be shared without it, and for a free check it is the key.
  const { state, target, counts, error, cutShort, leftOut } = viewCheck(check, Date.now());
  const summary = { state, target, counts, error, cutShort, leftOut };
  const pieces = write({ summary, links: linksInTurn(env, check, verdicts), verdicts, failOn: ["broken"] });
  return new Response(toStream(pieces[Symbol.asyncIterator]()), {
    headers: {
      "content-type": `${mediaType}; charset=utf-8`,
      "content-disposition": `attachment; filename="links.${extension}"`,
      "x-content-type-options": "nosniff",
    },
  });
}

async function* linksInTurn(env: Env, check: Check, verdicts: Verdict[]): AsyncGenerator<LinkView> {
  for (const verdict of verdicts) {
    if (check.counts[verdict] > 0) yield* eachLink(env, check, [verdict]);
  }
}

function toStream(pieces: AsyncIterator<string>): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  return new ReadableStream({
    async pull(controller) {
      let chunk = "";
      let piece: IteratorResult<string>;
      do {
        piece = await pieces.next();
        if (!piece.done) chunk += piece.value;
      } while (!piece.done && chunk.length < CHUNK_LENGTH);
      controller.enqueue(encoder.encode(chunk));
      if (piece.done) controller.close();
    },
  });
}
