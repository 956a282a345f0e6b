import { detached } from "../../../rules/extraction/decode.ts";
import { HtmlScanner } from "../../../rules/extraction/html-scanner.ts";
import { cleanUrl } from "../../../rules/extraction/resolve.ts";
import { emptyScan, type Scan } from "./scan.ts";

export function scanHtml(text: string, page: string): Scan {
  const scan = emptyScan();
  const scanner = new HtmlScanner(
    { page, isXhtml: /\.xhtml$/i.test(page) },
    {
      onReference: (reference) =>
        scan.references.push(Object.assign(reference, { written: detached(reference.written) })),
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
