import { COMPARED_BYTES } from "../contract/repairs.ts";
import { readSitemap, type Sitemap } from "../rules/extraction/sitemap.ts";
import { LIMITS } from "../rules/limits.ts";
import { type Body, PIECE_BYTES } from "./body.ts";
import { type About, judgePage, type PageReading, type Read, readLinks, SIGN_BYTES } from "./read-page.ts";

export { type PageReading, SIGN_BYTES } from "./read-page.ts";

/** The most that each reader of plain bytes holds in memory. */
export const READ_BYTES = { bytes: COMPARED_BYTES, "few-bytes": 256 * 1024 } as const;

/** What each reader makes of a 2xx body. All of it is plain data. */
export interface Readings {
  /** Stops at the headers. */
  nothing: never;
  /** The start of an HTML page. */
  signs: PageReading;
  /** An HTML page, for its anchors too. */
  anchors: PageReading;
  /** A whole HTML page, stylesheet or sitemap, for its links too. */
  links: PageReading;
  /** The same for what a check starts from, which may also be a feed or a plain list of addresses. */
  target: PageReading;
  bytes: { bytes: Uint8Array; isWhole: boolean };
  /** The same, for those who read many bodies at once. */
  "few-bytes": Readings["bytes"];
  sitemap: Sitemap;
}

export type ReaderName = keyof Readings;

export async function readBody(reader: ReaderName, body: Body, about: About): Promise<Read<Readings[ReaderName]>> {
  switch (reader) {
    case "nothing":
      return { reading: null };
    case "signs":
    case "anchors":
      return judgePage(body, about, reader === "anchors");
    case "links":
    case "target":
      return readLinks(body, about, reader === "target");
    case "bytes":
    case "few-bytes":
      return { reading: { bytes: await body.bytes(READ_BYTES[reader]), isWhole: body.ending === "whole" } };
    case "sitemap": {
      const sitemap = await readSitemap(body.chunks(), about.url);
      return { reading: { ...sitemap, cutShort: sitemap.cutShort || body.ending === "too-slow" } };
    }
  }
}

/** For these, half a body would pass for all of it. */
export function readsWhole(reader: ReaderName): boolean {
  return reader === "links" || reader === "target" || reader === "sitemap";
}

/** The memory to set aside for a reader that reads this much of a body. */
export function memoryToRead(reader: ReaderName, bytes: number): number {
  // A link for every thirty bytes, up to the most that a page may have.
  if (readsWhole(reader)) return Math.min(10 * bytes, LIMITS.pageBytes);
  // The bytes and their text. Past a page's first piece, all that it usually needs comes at once, so that it can end.
  const isJudge = reader === "signs" || reader === "anchors";
  return isJudge && bytes > PIECE_BYTES ? Math.max(3 * SIGN_BYTES, bytes / 2) : 3 * bytes;
}

/** The reading, with `page` as the page of each of its places. */
export function withPage<Reading>(reading: Reading, page: string): Reading {
  const { links } = (reading ?? {}) as Partial<PageReading>;
  if (!links?.length) return reading;
  const placed = links.map((link) => ({ ...link, sources: link.sources.map((source) => ({ ...source, page })) }));
  return { ...reading, links: placed };
}

/** Whether a gate may keep dozens of this reader's readings in memory. */
export function isSmallReading(reader: ReaderName): boolean {
  return reader === "signs";
}
