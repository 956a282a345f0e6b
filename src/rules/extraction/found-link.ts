/** Where a link stands. */
export interface Source {
  /** The page or file that holds it. */
  page: string;
  line: number;
  /** The tag's name, such as `a` or `img`. */
  element: string;
  /** The link's text, alt text or title; empty when it has none. */
  label: string;
}

/** What a link is to a reader: part of the article, part of a menu or footer, or something the page loads. */
export type Role = "content" | "navigation" | "asset";

/** One distinct resolved URL in a document, fragment included. An unparsable one is kept as written. */
export interface FoundLink {
  url: string;
  /** The most prominent of its uses. */
  role: Role;
  /** The first few places where it stands. */
  sources: Source[];
  sourceCount: number;
}

/** What is learnt from reading an HTML page or a stylesheet. */
export interface DocumentReading {
  /** In document order. */
  links: FoundLink[];
  /** The limit that ended the reading early, if one did. */
  cutShort: "page-size" | "link-count" | null;
}
