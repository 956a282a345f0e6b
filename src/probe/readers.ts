import { COMPARED_BYTES } from "../contract/repairs.ts";
import type { DocumentReading, FoundLink } from "../rules/extraction/found-link.ts";
import { documentKind, readDocument } from "../rules/extraction/read-document.ts";
import { readSitemap } from "../rules/extraction/sitemap.ts";
import { findDeadPageSign } from "../rules/page-signs.ts";
import type { PageFacts } from "../rules/verdict/answer.ts";
import { findRefresh } from "../rules/verdict/forwarding.ts";
import { showsItsAnchors } from "../rules/verdict/fragments.ts";
import type { Body } from "./body.ts";

/** The most that each reader of plain bytes holds in memory. */
export const READ_BYTES = { bytes: COMPARED_BYTES, "few-bytes": 256 * 1024 } as const;
/** A page shows within this much whether it is an error page. */
export const SIGN_BYTES = 256 * 1024;

export interface PageReading extends PageFacts {
  anchors: Set<string> | null;
  links: FoundLink[];
  cutShort: DocumentReading["cutShort"] | "page-time";
}

/** What each reader makes of a 2xx body. */
export interface Readings {
  /** Stops at the headers. */
  nothing: never;
  /** The start of an HTML page. */
  signs: PageReading;
  /** A whole HTML page, for its anchors. */
  anchors: PageReading;
  /** A whole HTML page or stylesheet, for its links too. */
  links: PageReading;
  bytes: { bytes: Uint8Array; isWhole: boolean };
  /** The same, for those who read many bodies at once. */
  "few-bytes": Readings["bytes"];
  sitemap: Awaited<ReturnType<typeof readSitemap>>;
}

export type ReaderName = keyof Readings;

interface About {
  url: string;
  contentType: string | null;
}

/** A null reading means that the body is not of the reader's kind. `start` is for spotting a bot wall. */
export async function readBody(
  reader: ReaderName,
  body: Body,
  about: About,
): Promise<{ reading: Readings[ReaderName] | null; start?: string }> {
  switch (reader) {
    case "nothing":
      return { reading: null };
    case "bytes":
    case "few-bytes":
      return { reading: { bytes: await body.bytes(READ_BYTES[reader]), isWhole: body.ending === "whole" } };
    case "sitemap": {
      const sitemap = await readSitemap(body.chunks(), about.url);
      return { reading: { ...sitemap, cutShort: sitemap.cutShort || body.ending === "too-slow" } };
    }
    default:
      return readPage(reader, body, about);
  }
}

async function readPage(
  reader: "signs" | "anchors" | "links",
  body: Body,
  about: About,
): Promise<{ reading: PageReading | null; start?: string }> {
  const kind = documentKind(about.contentType);
  const wantLinks = reader === "links";
  if (kind === null || (kind === "css" && !wantLinks)) return { reading: null };
  const chunks = body.chunks(reader === "signs" ? SIGN_BYTES : undefined);
  const { links, anchors, head, cutShort } = await readDocument(chunks, { ...about, wantLinks });
  const hasAllAnchors = body.ending === "whole" && showsItsAnchors(head) && !findRefresh(about.url, null, head);
  const reading: PageReading = {
    links,
    anchors: hasAllAnchors ? anchors : null,
    deadSign: kind === "html" ? findDeadPageSign(head, about.url) : null,
    cutShort: cutShort ?? (body.ending === "too-slow" ? "page-time" : null),
  };
  return { reading, start: kind === "html" ? head : undefined };
}
