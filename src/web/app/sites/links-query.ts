/** Which of a site's links a page shows. */

import { z } from "zod";
import { LISTS, LISTS_IN_DOUBT, LISTS_TO_FIX, type List, type WatchedLinkView } from "../../../contract/monitors.ts";
import { monitorOwner } from "../../../monitors/owner.ts";
import type { Slice } from "../../../monitors/store/slices.ts";
import { PLACES_SHOWN } from "../../monitors/link-row.tsx";
import { SearchText, withQuery } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { sitePath } from "./site.ts";

export const LINKS_A_PAGE = 50;
/** Cloudflare takes addresses of 16 KB, and a form's target holds this one again. */
const RECHECKED_LENGTH = 5000;

export const FILTERS = {
  fix: { name: "To fix", tone: "broken", lists: LISTS_TO_FIX },
  doubt: { name: "No answer", tone: "unknown", lists: LISTS_IN_DOUBT },
  unverified: { name: "Not verified", tone: "skipped", lists: ["unverified"] },
  dismissed: { name: "Dismissed", tone: "skipped", lists: ["dismissed"] },
  working: { name: "Working", tone: "ok", lists: ["working"] },
  all: { name: "All", tone: "", lists: LISTS },
} as const satisfies Record<string, { name: string; tone: string; lists: readonly List[] }>;
export const FILTER_KEYS = Object.keys(FILTERS) as (keyof typeof FILTERS)[];

const LinksQuery = z.object({
  show: z.enum(FILTER_KEYS).catch("fix"),
  text: SearchText,
  /** Only the links on this page. */
  page: z.string().optional(),
  cursor: z.string().optional(),
  /** Links that stay in sight whatever a recheck finds, with spaces between. */
  rechecked: z.string().default(""),
});
export type LinksQuery = z.output<typeof LinksQuery>;

/** A form on the page posts to an address with the page's own query, and so leads back to it. */
export function queryOf(c: AppContext): LinksQuery {
  return LinksQuery.parse(c.req.query());
}

export function linksPath(c: AppContext, query: Partial<LinksQuery>, page = ""): string {
  return withQuery(sitePath(c.var.site, page), { ...query, show: query.show === "fix" ? undefined : query.show });
}

export function recheckedIn({ rechecked }: LinksQuery): string[] {
  return rechecked.split(" ").filter(Boolean).slice(0, LINKS_A_PAGE);
}

/** Those that do not fit an address simply leave the list once they work. */
export function withRechecked(query: LinksQuery, urls: string[]): LinksQuery {
  let length = 0;
  const fitting = [...new Set([...urls, ...recheckedIn(query)])].filter((url) => {
    length += encodeURIComponent(url).length;
    return length <= RECHECKED_LENGTH;
  });
  return { ...query, rechecked: fitting.join(" ") };
}

export async function loadLinks(c: AppContext, query: LinksQuery): Promise<Slice<WatchedLinkView>> {
  const owner = monitorOwner(c.env, c.var.site.id);
  const { show, text: search, page, cursor: after } = query;
  const range = { page: page || undefined, places: PLACES_SHOWN, limit: LINKS_A_PAGE };
  const urls = recheckedIn(query);
  const [{ items, next }, rechecked] = await Promise.all([
    owner.listLinks({ ...range, lists: FILTERS[show].lists, search, after }),
    urls.length === 0 ? { items: [] } : owner.listLinks({ ...range, urls, dismissed: show === "dismissed" }),
  ]);
  const byUrl = new Map([...items, ...rechecked.items].map((link) => [link.url, link]));
  return { items: [...byUrl.values()].sort((a, b) => (a.url < b.url ? -1 : 1)), next };
}
