// The browser build, since a Worker has no Buffer.
import { stringify } from "csv-stringify/browser/esm/sync";
import type { LinkView } from "../checks.ts";
import { type Report, SUGGESTION_NAMES } from "./report.ts";

/** Without it, Excel does not read a file as UTF-8. */
export const BYTE_ORDER_MARK = "\uFEFF";

type Cell = string | number | null | undefined;

const COLUMNS: Record<string, (link: LinkView) => Cell> = {
  url: (link) => link.url,
  verdict: (link) => link.verdict,
  reason: (link) => link.reason,
  status: (link) => link.status,
  final_url: (link) => link.finalUrl,
  message: (link) => link.message,
  evidence: (link) => link.evidence,
  advice: (link) => link.advice,
  page: (link) => link.sources[0]?.page,
  line: (link) => link.sources[0]?.line,
  label: (link) => link.sources[0]?.label,
  places: (link) => link.sourceCount,
  checked_at: (link) => link.checkedAt,
  ...Object.fromEntries(
    Object.keys(SUGGESTION_NAMES).map((kind) => [
      `suggested_${kind}`,
      (link: LinkView) => link.suggestions.find((suggestion) => suggestion.kind === kind)?.url,
    ]),
  ),
};

/** One row a link, with the first place where it stands. */
export async function* writeCsv({ links }: Report): AsyncGenerator<string> {
  yield toCsvRow(Object.keys(COLUMNS));
  for await (const link of links) yield toCsvRow(Object.values(COLUMNS).map((cellOf) => cellOf(link)));
}

export function toCsvRow(cells: Cell[]): string {
  // Some spreadsheets split at semicolons or tabs, which would let a formula start in the middle of a bare cell.
  return stringify([cells], { record_delimiter: "\r\n", escape_formulas: true, quoted_match: /[;\t\r\n]/ });
}
