import type { Role, Source } from "./found-link.ts";

/** A URL inside some text, which stands from `start` up to `end`. */
export interface WrittenUrl {
  /** With entities and escapes undone, but not yet resolved. */
  written: string;
  start: number;
  end: number;
  /** The small language that it is written in, which decides how a replacement is escaped. */
  syntax: "url" | "srcset" | "refresh" | "css";
}

/** One use of a URL in a document. Offsets count the document's UTF-16 units. */
export interface Reference extends WrittenUrl {
  /** The quotation mark of the attribute that holds it: empty if it has none, null outside an attribute. */
  quote: string | null;
  role: Role;
  /** An anchor's label is filled in later, when its end tag is read. */
  source: Source;
}
