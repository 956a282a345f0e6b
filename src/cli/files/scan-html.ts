import { detached } from "../../rules/extraction/decode.ts";
import { HtmlScanner } from "../../rules/extraction/html-scanner.ts";
import type { Reference } from "../../rules/extraction/reference.ts";
import { cleanUrl } from "../../rules/extraction/resolve.ts";

export interface LocalReference extends Omit<Reference, "syntax"> {
  /** `unplaced` is a bare URL with escapes in it, whose exact place the Markdown parser doesn't tell. */
  syntax: Reference["syntax"] | "destination" | "autolink" | "bare" | "unplaced";
}

/** What a file's text holds. */
export interface Scan {
  /** In the order in which they stand. */
  references: LocalReference[];
  anchors: Set<string>;
  /** The first `<base href>`. */
  base: string | null;
}

export function scanHtml(text: string, page: string): Scan {
  const scan: Scan = { references: [], anchors: new Set(), base: null };
  const scanner = new HtmlScanner(
    { page, isXhtml: /\.xhtml$/i.test(page) },
    {
      onReference: (reference) => scan.references.push(reference),
      onAnchor: (name) => scan.anchors.add(detached(name)),
      onBase: (href) => {
        scan.base = cleanUrl(href);
      },
    },
  );
  scanner.write(text);
  scanner.end();
  scan.references.sort((a, b) => a.start - b.start);
  return scan;
}
