/** What the bot reads from a wiki: which pages there are, their text, and their links. */

import { Readable } from "node:stream";
import { parseAddress } from "../../src/rules/address/address.ts";
import type { FoundLink } from "../../src/rules/extraction/found-link.ts";
import { readDocument } from "../../src/rules/extraction/read-document.ts";
import type { Session } from "./session.ts";
import { marked, type Place, placesOf } from "./wikitext/places.ts";

/** The most titles or ids that the API takes in one query from any account. */
export const PAGES_A_QUERY = 50;

export interface PageInfo {
  /** Absent for a title that names no page. */
  pageid?: number;
  title?: string;
  ns?: number;
  contentmodel?: string;
  missing?: boolean;
}

export interface Revision {
  pageId: number;
  title: string;
  id: number;
  wikitext: string;
  /** The wiki's time when it was read. */
  readAt: string;
}

/** What a text would come to, were it saved. */
export interface Preview {
  /** False if saving would change the text further. */
  isSavedAsSent: boolean;
  /** How many error messages and unexpanded braces it shows. */
  faults: number;
  missingTemplates: string[];
  /** Of its sections. */
  anchors: string[];
  /** The labels of each link, joined, by its `spellingFree` address. */
  labels: Map<string, string>;
}

/** Titles are taken through their redirects. */
export async function pageInfo(
  { mwn }: Session,
  pages: { titles: string[] } | { pageids: number[] },
): Promise<PageInfo[]> {
  const { query } = await mwn.query({ ...pages, prop: "info", redirects: "titles" in pages }, { method: "post" });
  return [...(query?.pages ?? []), ...(query?.interwiki ?? [])];
}

/** Undefined if the page has been deleted. */
export async function currentRevision({ mwn }: Session, pageId: number): Promise<Revision | undefined> {
  const { query, curtimestamp } = await mwn.request({
    action: "query",
    pageids: pageId,
    prop: "revisions",
    rvprop: ["ids", "content"],
    rvslots: "main",
    curtimestamp: true,
  });
  const page = query?.pages[0];
  const revision = page?.revisions?.[0];
  const wikitext = revision?.slots.main.content;
  return wikitext === undefined
    ? undefined
    : { pageId, title: page.title, id: revision.revid, wikitext, readAt: curtimestamp };
}

/** The external links that a reader of this revision sees. */
export async function renderedLinks(session: Session, revisionId: number): Promise<string[]> {
  const { parse } = await session.mwn.request({ action: "parse", oldid: revisionId, prop: ["text", "externallinks"] });
  // The HTML also links to the wiki itself and to its sister wikis.
  const external = new Set(parse.externallinks.map((url: string) => spellingFree(url, session.settings.api)));
  return (await linksIn(session, parse.text)).map(({ url }) => url).filter((url) => external.has(spellingFree(url)));
}

/** The links that stand literally in the revision's wikitext. */
export async function literalLinks(session: Session, { title, id, wikitext }: Revision): Promise<Place[]> {
  const { parse } = await session.mwn.request({
    action: "parse",
    title,
    revid: id,
    text: marked(wikitext),
    prop: "text",
  });
  const links = (await linksIn(session, parse.text)).map(({ url }) => url);
  return placesOf(wikitext, links, session.settings.api);
}

/** Renders `text` in place of the revision's own, and saves nothing. */
export async function preview(session: Session, { title, id }: Revision, text: string): Promise<Preview> {
  const prop = ["text", "wikitext", "templates", "sections"];
  const { parse } = await session.mwn.request({ action: "parse", title, revid: id, text, pst: true, prop });
  const templates: { title: string; exists: boolean }[] = parse.templates;
  const links = await linksIn(session, parse.text);
  return {
    isSavedAsSent: parse.psttext === text.trimEnd(),
    faults: parse.text.match(/class="[^"]*error|\{\{|\}\}/g)?.length ?? 0,
    missingTemplates: templates.filter(({ exists }) => !exists).map(({ title }) => title),
    anchors: parse.sections.map(({ anchor }: { anchor: string }) => anchor),
    labels: new Map(links.map(({ url, sources }) => [spellingFree(url), sources.map(({ label }) => label).join()])),
  };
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

async function* listing({ mwn, settings }: Session, filter: object): AsyncGenerator<{ pageid: number; url: string }> {
  const request = { action: "query", list: "exturlusage", euprop: ["ids", "url"], eulimit: "max", ...filter };
  for await (const { query } of mwn.continuedQueryGen({ ...request, eunamespace: settings.namespaces })) {
    yield* query?.exturlusage ?? [];
  }
}

async function linksIn({ settings }: Session, html: string): Promise<FoundLink[]> {
  const about = { url: settings.api, contentType: "text/html; charset=utf-8", wantLinks: true };
  const { links } = await readDocument(Readable.from([Buffer.from(html)]), about);
  return links.filter(({ url, sources }) => parseAddress(url) && sources.some(({ element }) => element === "a"));
}

/** MediaWiki's tables escape other characters than its HTML does. */
export function spellingFree(url: string, base?: string): string {
  const href = URL.parse(url, base)?.href ?? url;
  return href.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}
