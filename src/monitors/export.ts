import { BYTE_ORDER_MARK, toCsvRow } from "../contract/formats/csv.ts";
import { SUGGESTION_NAMES } from "../contract/formats/report.ts";
import { LISTS, type PlaceView, type WatchedLinkView } from "../contract/monitors.ts";
import { toDownload } from "../platform/download.ts";
import type { Env } from "../platform/env.ts";
import { type MonitorOwnerObject, monitorOwner } from "./owner.ts";
import type { LinkFilter } from "./store/link-views.ts";

const LINKS_A_CALL = 200;
const PAGES_A_CALL = 5000;

const COLUMNS: Record<string, (link: WatchedLinkView, place?: PlaceView) => string | number | null | undefined> = {
  url: (link) => link.url,
  list: (link) => link.list,
  page: (_, place) => place?.page,
  line: (_, place) => place?.line,
  element: (_, place) => place?.element,
  label: (_, place) => place?.label,
  document_id: (_, place) => place?.documentId,
  verdict: (link) => link.verdict,
  reason: (link) => link.reason,
  status: (link) => link.status,
  final_url: (link) => link.finalUrl,
  message: (link) => link.message,
  health: (link) => link.health,
  since: (link) => link.since,
  checked_at: (link) => link.checkedAt,
  note: (link) => link.note,
  ...Object.fromEntries(
    Object.keys(SUGGESTION_NAMES).map((kind) => [
      `suggested_${kind}`,
      (link: WatchedLinkView) => link.suggestions.find((suggestion) => suggestion.kind === kind)?.url,
    ]),
  ),
};

interface ExportOptions extends Pick<LinkFilter, "lists" | "search"> {
  /** A dismissal's note is for the account alone, and not for whoever has the report's address. */
  withNotes?: boolean;
}

/** A CSV file with a row for each place of each link, worst first. It is read only as fast as it is taken. */
export function exportPlaces(env: Env, monitorId: string, filter: ExportOptions): Response {
  return toDownload(writeRows(monitorOwner(env, monitorId), filter), { mediaType: "text/csv", name: "links.csv" });
}

async function* writeRows(
  owner: MonitorOwnerObject,
  { lists = LISTS, search, withNotes = true }: ExportOptions,
): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK + toCsvRow(Object.keys(COLUMNS));
  for (const list of LISTS.filter((one) => lists.includes(one))) {
    for (let after: string | null = ""; after !== null; ) {
      const { items, next } = await owner.listLinks({ lists: [list], search, limit: LINKS_A_CALL, after });
      for (const link of withNotes ? items : items.map((one) => ({ ...one, note: null }))) {
        for await (const place of eachPlace(owner, link))
          yield toCsvRow(Object.values(COLUMNS).map((of) => of(link, place)));
      }
      after = next;
    }
  }
}

/** A link of a list stands nowhere, and still gets its row. */
async function* eachPlace(owner: MonitorOwnerObject, link: WatchedLinkView): AsyncGenerator<PlaceView | undefined> {
  if (link.sourceCount === link.sources.length) return yield* link.sourceCount > 0 ? link.sources : [undefined];
  for (let after: string | null = ""; after !== null; ) {
    const { items, next } = await owner.listPlaces(link.url, { limit: PAGES_A_CALL, after });
    yield* items;
    after = next;
  }
}
