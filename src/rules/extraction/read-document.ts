import { LIMITS } from "../limits.ts";
import { CssScanner } from "./css-scanner.ts";
import { DECLARATION_BYTES, decoderFor, detached, encodingOf, piecesOf } from "./decode.ts";
import type { DocumentReading } from "./found-link.ts";
import { HtmlScanner } from "./html-scanner.ts";
import { LinkCollector } from "./link-collector.ts";

const HEAD_LENGTH = 256 * 1024;
/** The memory that a page's anchors may take: about 60,000 usual ones. Past it, none is reported. */
const ANCHOR_BYTES = 4 * 1024 * 1024;
const BYTES_PER_SET_ENTRY = 56;

interface About {
  /** Where the document was found, after redirects. */
  url: string;
  contentType: string | null;
  wantLinks: boolean;
}

function mediaTypeOf(contentType: string | null): string {
  return (contentType?.split(/[;,]/, 1)[0] ?? "").trim().toLowerCase();
}

/** How `readDocument` reads a body of this type, or null if it holds no links that we can read. */
export function documentKind(contentType: string | null): "html" | "css" | null {
  const type = mediaTypeOf(contentType);
  if (type === "" || type === "text/html" || type === "application/xhtml+xml") return "html";
  return type === "text/css" ? "css" : null;
}

/**
 * Reads a page or a stylesheet as it streams in. It stops taking from `body` at a limit, and lets an error of
 * `body` through. Of any other type of body it reads only the `head`.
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
  private anchors: Set<string> | null = null;
  private anchorBytes = 0;
  private head = "";

  constructor(start: Uint8Array, { url: page, contentType, wantLinks }: About) {
    const kind = documentKind(contentType);
    const isXhtml = mediaTypeOf(contentType).endsWith("+xml");
    const encoding = encodingOf(start, kind === "html" ? (isXhtml ? "markup" : "page") : "text", contentType);
    this.decoder = decoderFor(encoding);
    this.collector = new LinkCollector(page, encoding);
    if (kind === "html") {
      this.anchors = new Set();
      this.scanner = new HtmlScanner(
        { page, isXhtml },
        {
          onReference: wantLinks ? (reference) => this.collector.add(reference) : undefined,
          onBase: (href) => this.collector.setBase(href),
          onAnchor: (name) => this.addAnchor(name),
        },
      );
    } else if (kind === "css" && wantLinks) {
      this.scanner = new CssScanner((url, line) => {
        const source = { page, line, element: "style", label: "" };
        this.collector.add({ ...url, quote: null, role: "asset", source });
      });
    }
  }

  get hasEnough(): boolean {
    return this.scanner ? this.collector.isFull : this.head.length === HEAD_LENGTH;
  }

  write(bytes: Uint8Array, isLast: boolean): void {
    const text = this.decoder.decode(bytes, { stream: !isLast });
    this.head += text.slice(0, HEAD_LENGTH - this.head.length);
    this.scanner?.write(text);
  }

  finish(end: "whole" | "cut" | null): DocumentReading {
    if (end === "whole") this.scanner?.end();
    else this.scanner?.flush();
    const cutShort = this.collector.isFull ? "link-count" : end === "cut" ? "page-size" : null;
    return { links: this.collector.links(), anchors: cutShort ? null : this.anchors, head: this.head, cutShort };
  }

  private addAnchor(name: string): void {
    if (!this.anchors || this.anchors.has(name)) return;
    this.anchorBytes += name.length + BYTES_PER_SET_ENTRY;
    if (this.anchorBytes > ANCHOR_BYTES) this.anchors = null;
    else this.anchors.add(detached(name));
  }
}
