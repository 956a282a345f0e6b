import type { LinkView } from "../contract/checks.ts";
import { FORMATS, type FormatName } from "../contract/formats/formats.ts";
import { WORST_FIRST } from "../contract/formats/report.ts";
import { toDownload } from "../platform/download.ts";
import type { Env } from "../platform/env.ts";
import type { Verdict } from "../rules/verdict/reasons.ts";
import { type Check, viewCheck } from "./check.ts";
import { eachLink } from "./read.ts";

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
  return toDownload(pieces, { mediaType, name: `links.${extension}` });
}

async function* linksInTurn(env: Env, check: Check, verdicts: Verdict[]): AsyncGenerator<LinkView> {
  for (const verdict of verdicts) {
    if (check.counts[verdict] > 0) yield* eachLink(env, check, [verdict]);
  }
}
