/** What the bot reads from a wiki's records: which pages there are, their text, and which of them hold a link. */

import { spellingFree } from "../wikitext/addresses.ts";
import type { Params } from "./client.ts";
import type { Session } from "./session.ts";

/** The most titles or ids that the API takes in one query from any account. */
export const A_QUERY = { count: 50, size: Number.POSITIVE_INFINITY };
/** Asks for revisions with their text. */
export const WITH_TEXT = { prop: "revisions", rvprop: ["ids", "content"], rvslots: "main" };

export interface PageInfo {
  /** Absent for a title that names no page. */
  pageid?: number;
  title: string;
  ns?: number;
  contentmodel?: string;
  missing?: boolean;
  invalid?: boolean;
  special?: boolean;
  lastrevid?: number;
  /** A revision that has been hidden has no content. */
  revisions?: { revid: number; parentid: number; slots?: { main: { content?: string } } }[];
}

export interface Pages {
  pages?: PageInfo[];
}

export interface Revision {
  pageId: number;
  title: string;
  id: number;
  wikitext: string;
  /** The wiki's time when it was read. */
  readAt: string;
}

/** Titles are taken through their redirects. */
export async function pageInfo(
  { client }: Session,
  pages: { titles: string[] } | { pageids: number[] },
): Promise<PageInfo[]> {
  const params = { ...pages, prop: "info", redirects: "titles" in pages };
  const query = await client.query<Pages & { interwiki?: PageInfo[] }>(params);
  return [...(query.pages ?? []), ...(query.interwiki ?? [])];
}

/** Undefined if the page has been deleted. */
export async function currentRevision({ client }: Session, pageId: number): Promise<Revision | undefined> {
  const params = { action: "query", pageids: pageId, ...WITH_TEXT, curtimestamp: true };
  const { query, curtimestamp } = await client.request<{ query: Pages; curtimestamp: string }>(params);
  const page = query.pages?.[0];
  const revision = page?.revisions?.[0];
  const wikitext = revision?.slots?.main.content;
  if (!page || !revision || wikitext === undefined) return undefined;
  return { pageId, title: page.title, id: revision.revid, wikitext, readAt: curtimestamp };
}

/** The text of the first revision in a reply. */
export function textIn({ pages }: Pages): string | undefined {
  return pages?.[0]?.revisions?.[0]?.slots?.main.content;
}

/** The page of each web link in the wiki's listing of external links. */
export async function* pagesInListing(session: Session): AsyncGenerator<number> {
  for await (const { pageid, url } of listing(session, {})) if (/^(?:https?:)?\/\//i.test(url)) yield pageid;
}

/** Another page that holds the link, by the wiki's own records. */
export async function otherPageWith(session: Session, link: string, pageId: number): Promise<number | undefined> {
  const { protocol, host, pathname } = new URL(link);
  // The query is a prefix, which ends before anything that the wiki might spell in another way.
  const query = { euprotocol: protocol.slice(0, -1), euquery: host + pathname.replace(/[^\w/.-].*/, "") };
  const wanted = spellingFree(link);
  for await (const { pageid, url } of listing(session, query)) {
    if (pageid !== pageId && spellingFree(url, session.settings.api) === wanted) return pageid;
  }
  return undefined;
}

interface Usage {
  pageid: number;
  url: string;
}

async function* listing({ client, settings }: Session, filter: Params): AsyncGenerator<Usage> {
  const params = { list: "exturlusage", euprop: ["ids", "url"], eulimit: "max", eunamespace: settings.namespaces };
  for await (const part of client.continued<{ exturlusage: Usage[] }>({ ...params, ...filter }))
    yield* part.exturlusage;
}
