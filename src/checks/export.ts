import type { LinkView } from "../contract/checks.ts";
import { BYTE_ORDER_MARK } from "../contract/formats/csv.ts";
import { FORMATS, type FormatName } from "../contract/formats/formats.ts";
import { WORST_FIRST } from "../contract/formats/report.ts";
import { toDownload } from "../platform/download.ts";
import type { Env } from "../platform/env.ts";
import type { Verdict } from "../rules/verdict/reasons.ts";
import { type Check, viewCheck } from "./check.ts";
import { eachLink } from "./read.ts";

interface Selection {
  verdicts?: readonly Verdict[];
  /** Only the links that a search for this finds. */
  text?: string;
  isForExcel?: boolean;
}

/** A check's results as a download, problems first. It is read only as fast as it is taken. */
export function exportCheck(
  env: Env,
  check: Check,
  format: FormatName,
  { verdicts: wanted = WORST_FIRST, text, isForExcel = false }: Selection = {},
): Response {
  const { mediaType, extension, write } = FORMATS[format];
  const verdicts = WORST_FIRST.filter((verdict) => wanted.includes(verdict));
  // The id is left out: a report can be shared without it, and for a free check it is the key.
  const { state, target, counts, error, cutShort, leftOut } = viewCheck(check, Date.now());
  const summary = { state, target, counts, error, cutShort, leftOut };
  const pieces = write({ summary, links: linksInTurn(env, check, verdicts, text), verdicts, failOn: ["broken"] });
  const name = `links${counts.pending > 0 || state === "running" ? "-incomplete" : ""}.${extension}`;
  return toDownload(isForExcel ? withByteOrderMark(pieces) : pieces, { mediaType, name });
}

async function* withByteOrderMark(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK;
  yield* pieces;
}

async function* linksInTurn(env: Env, check: Check, verdicts: Verdict[], text?: string): AsyncGenerator<LinkView> {
  for (const verdict of verdicts) {
    if (check.counts[verdict] > 0) yield* eachLink(env, check, [verdict], text);
  }
}
