// A check's links page by page, with every place. A link's own row has only the first hundred.

import type { CheckPageView } from "../contract/checks.ts";
import { BYTE_ORDER_MARK, toCsvRow } from "../contract/formats/csv.ts";
import { toDownload } from "../platform/download.ts";
import type { Env } from "../platform/env.ts";
import { REASONS, type Verdict } from "../rules/verdict/reasons.ts";
import type { Check } from "./check.ts";
import { ownerOf, type PlaceQuery } from "./owner.ts";

const PAGES_A_CALL = 200;
const COLUMNS = ["page", "line", "element", "label", "url", "verdict", "reason", "status", "message"];

/** The pages that hold a link which the query asks for, in the order in which they were read. */
export async function listPlaces(
  env: Env,
  check: Check,
  query: PlaceQuery,
): Promise<{ items: CheckPageView[]; next: number | null }> {
  return (await ownerOf(env, check.id).listPlaces(query)) ?? { items: [], next: null };
}

/** A CSV file with a row for each place of each link. */
export function exportPlaces(env: Env, check: Check, verdicts?: readonly Verdict[]): Response {
  return toDownload(writeRows(env, check, verdicts), { mediaType: "text/csv", name: "places.csv" });
}

async function* writeRows(env: Env, check: Check, verdicts?: readonly Verdict[]): AsyncGenerator<string> {
  // Without a byte order mark, Excel does not take the file for UTF-8.
  yield BYTE_ORDER_MARK + toCsvRow(COLUMNS);
  for (let after: number | null = 0; after !== null; ) {
    const { items, next } = await listPlaces(env, check, { verdicts, after, limit: PAGES_A_CALL });
    for (const { url: page, links } of items) {
      for (const { url, verdict, reason, status, places } of links) {
        const finding = [url, verdict, reason, status, REASONS[reason].message];
        for (const { line, element, label } of places) yield toCsvRow([page, line, element, label, ...finding]);
      }
    }
    after = next;
  }
}
