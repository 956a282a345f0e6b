import { LIMITS } from "../limits.ts";
import { CssScanner } from "./css-scanner.ts";
import { DECLARATION_BYTES, decoderFor, encodingOf, piecesOf } from "./decode.ts";
import type { DocumentReading } from "./found-link.ts";
import { HtmlScanner } from "./html-scanner.ts";
import { LinkCollector } from "./link-collector.ts";

interface About {
  /** Where the document was found, after redirects. */
  url: string;
  contentType: string | null;
}

export function mediaTypeOf(contentType: string | null): string {
  return (contentType?.split(/[;,]/, 1)[0] ?? "").trim().toLowerCase();
}

/** How `readDocument` reads a body of this type, or null if it holds no links that we can read. */
export function documentKind(contentType: string | null): "html" | "css" | null {
  const type = mediaTypeOf(contentType);
  if (type === "" || type === "text/html" || type === "application/xhtml+xml") return "html";
  return type === "text/css" ? "css" : null;
}

/** The encoding of a page or a stylesheet that starts with these bytes. */
export function documentEncoding(start: Uint8Array, contentType: string | null): string {
  if (documentKind(contentType) !== "html") return encodingOf(start, "text", contentType);
  return encodingOf(start, isXhtml(contentType) ? "markup" : "page", contentType);
}

function isXhtml(contentType: string | null): boolean {
  return mediaTypeOf(contentType).endsWith("+xml");
}

/**
 * Reads a page or a stylesheet as it streams in. It stops taking from `body` at a limit, and lets an error of
 * `body` through. Any other type of body has no links.
 */
export async function readDocument(body: AsyncIterable<Uint8Array>, about: About): Promise<DocumentReading> {
  let reader: DocumentReader | undefined;
  for await (const { bytes, end } of piecesOf(body, LIMITS.pageBytes, DECLARATION_BYTES)) {
    reader ??= new DocumentReader(bytes, about);
    reader.write(bytes, end === "whole");
    if (end !== null || reader.hasEnough) return reader.finish(end);
  }
  throw new Error("A body's last piece always says how it ended");
}

class DocumentReader {
  private readonly decoder: ReturnType<typeof decoderFor>;
  private readonly collector: LinkCollector;
  private readonly scanner: HtmlScanner | CssScanner | null = null;

  constructor(start: Uint8Array, { url: page, contentType }: About) {
    const kind = documentKind(contentType);
    const encoding = documentEncoding(start, contentType);
    this.decoder = decoderFor(encoding);
    this.collector = new LinkCollector(page, encoding);
    if (kind === "html") {
      this.scanner = new HtmlScanner(
        { page, isXhtml: isXhtml(contentType) },
        {
          onReference: (reference) => this.collector.add(reference),
          onBase: (href) => this.collector.setBase(href),
        },
      );
    } else if (kind === "css") {
      this.scanner = new CssScanner((url, line) => {
        const source = { page, line, element: "style", label: "" };
        this.collector.add({ ...url, quote: null, role: "asset", source });
      });
    }
  }

  get hasEnough(): boolean {
    return !this.scanner || this.collector.isFull;
  }

  write(bytes: Uint8Array, isLast: boolean): void {
    this.scanner?.write(this.decoder.decode(bytes, { stream: !isLast }));
  }

  finish(end: "whole" | "cut" | null): DocumentReading {
    if (end === "whole") this.scanner?.end();
    else this.scanner?.flush();
    const cutShort = this.collector.isFull ? "link-count" : end === "cut" ? "page-size" : null;
    return { links: this.collector.links(), cutShort };
  }
}
