import { withoutPasswords } from "../address/passwords.ts";
import { LIMITS } from "../limits.ts";
import { CssScanner } from "./css-scanner.ts";
import { detached } from "./decode.ts";
import type { Role, Source } from "./found-link.ts";
import { LineCounter } from "./line-counter.ts";
import {
  keywordOf,
  LINK_ATTRIBUTE_NAMES,
  type LinkAttribute,
  linkAttributesOf,
  STYLE_ATTRIBUTE,
  urlsIn,
} from "./link-attributes.ts";
import { type Context, OpenElements } from "./open-elements.ts";
import type { Reference } from "./reference.ts";
import { offsetIn, type Tag, type TagListener, TagReader } from "./tag-reader.ts";

const LABEL_ATTRIBUTES = ["alt", "aria-label", "title"];
const ATTRIBUTE_NAMES = new Set([...LINK_ATTRIBUTE_NAMES, ...LABEL_ATTRIBUTES, "id", "role", "shadowrootmode"]);
const BREAKS_TEXT = /^(br|p|div|li|td|h[1-6])$/;

export interface HtmlFindings {
  /** Left out when only anchors are wanted. */
  onReference?: (reference: Reference) => void;
  /** The first `<base href>`. It also applies to the references before it. */
  onBase: (href: string) => void;
  onAnchor?: (name: string) => void;
}

/** One line of at most `LIMITS.labelLength` characters. */
export function asLabel(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return detached(
    withoutPasswords(line)
      .slice(0, LIMITS.labelLength)
      .replace(/[\uD800-\uDBFF ]$/, ""),
  );
}

/** Finds the references and anchors in HTML, which may arrive in pieces. */
export class HtmlScanner implements TagListener {
  readonly attributeNames = ATTRIBUTE_NAMES;
  private readonly reader: TagReader;
  private readonly elements: OpenElements;
  private hasBase = false;
  /** The open `a`, whose text is being gathered. */
  private link: { source: Source; depth: number; text: string } | null = null;
  /** The open element whose text is not for readers. */
  private code: { isCss: boolean; css: CssScanner | null } | null = null;
  private readonly about: { page: string; isXhtml: boolean };
  private readonly findings: HtmlFindings;

  constructor(about: { page: string; isXhtml: boolean }, findings: HtmlFindings) {
    this.about = about;
    this.findings = findings;
    this.reader = new TagReader(this, about);
    this.elements = new OpenElements(about.isXhtml);
  }

  write(text: string): void {
    this.reader.write(text);
  }

  /** Ends a document that was cut short, whose last token may be half of one. */
  flush(): void {
    this.code?.css?.flush();
    this.endLink();
  }

  end(): void {
    this.reader.end();
    this.endCode();
    this.endLink();
  }

  open(tag: Tag): void {
    this.endCode();
    const context = this.elements.open(tag);
    const isEmpty = tag.selfClosing && (context.isForeign || this.about.isXhtml);
    if (tag.name === "a") this.endLink();
    if (!isEmpty && (tag.name === "script" || tag.name === "style")) {
      const isCss = tag.name === "style" && context.templates === 0 && /^(text\/css)?$/.test(keywordOf(tag, "type"));
      this.code = { isCss, css: null };
    }
    if (this.link && BREAKS_TEXT.test(tag.name)) this.addToLabel(" ");
    if (tag.attributes.size === 0) return;

    // A template's ids count too: a script is likely to put them into the page.
    const id = tag.attributes.get("id")?.value;
    const name = tag.name === "a" ? tag.attributes.get("name")?.value : undefined;
    if (id) this.findings.onAnchor?.(id);
    if (name) this.findings.onAnchor?.(name);
    if (context.templates > 0 || !this.findings.onReference) return;

    const base = tag.name === "base" && !context.isForeign ? tag.attributes.get("href") : undefined;
    if (base && !this.hasBase) {
      this.hasBase = true;
      this.findings.onBase(base.value);
    }
    if (this.link && !this.link.source.label) this.link.source.label = ownLabelOf(tag);
    for (const attribute of linkAttributesOf(tag, context.isForeign)) this.report(tag, attribute, context);
    this.report(tag, STYLE_ATTRIBUTE, context);
    if (isEmpty && tag.name === "a") this.endLink();
  }

  close(name: string): void {
    this.endCode();
    this.elements.close(name);
    if (this.link && (name === "a" || this.elements.depth < this.link.depth)) this.endLink();
  }

  isInForeignContent(): boolean {
    return this.elements.context.isForeign;
  }

  wantsText(): boolean {
    if (this.code) return this.code.isCss && this.findings.onReference !== undefined;
    return this.link !== null && this.link.text.length <= LIMITS.labelLength;
  }

  text(text: string, start: number, line: number): void {
    if (!this.code) {
      this.addToLabel(text);
      return;
    }
    this.code.css ??= new CssScanner((url, urlLine) => {
      this.findings.onReference?.({
        ...url,
        start: start + url.start,
        end: start + url.end,
        quote: null,
        role: "asset",
        source: { page: this.about.page, line: urlLine, element: "style", label: "" },
      });
    }, line);
    this.code.css.write(text);
  }

  private report(tag: Tag, { name, syntax, use }: LinkAttribute, context: Context): void {
    const attribute = tag.attributes.get(name);
    if (!attribute) return;
    const urls = urlsIn(attribute.value, syntax);
    if (attribute.isCut && (urls.at(-1)?.written.length ?? 0) <= LIMITS.urlLength) urls.pop();
    if (urls.length === 0) return;
    const lines = syntax === "url" ? null : new LineCounter(attribute.line).write(attribute.value);
    const label = ownLabelOf(tag);
    const element = tag.name.length > 12 ? asLabel(tag.name) : tag.name;
    for (const { written, start, end } of urls) {
      const source = { page: this.about.page, line: lines?.lineAt(start) ?? attribute.line, element, label };
      if (tag.name === "a" && use === "followed") this.link = { source, depth: this.elements.depth, text: "" };
      this.findings.onReference?.({
        written,
        start: offsetIn(attribute, start),
        end: offsetIn(attribute, end),
        syntax,
        quote: attribute.quote,
        role: roleOf(use, context),
        source,
      });
    }
  }

  private addToLabel(text: string): void {
    if (!this.link || this.link.text.length > LIMITS.labelLength) return;
    this.link.text = `${this.link.text}${text}`.replace(/\s+/g, " ").trimStart();
  }

  private endLink(): void {
    if (this.link?.text) this.link.source.label = asLabel(this.link.text);
    this.link = null;
  }

  private endCode(): void {
    this.code?.css?.end();
    this.code = null;
  }
}

function ownLabelOf(tag: Tag): string {
  for (const name of LABEL_ATTRIBUTES) {
    const value = tag.attributes.get(name)?.value;
    if (value?.trim()) return asLabel(value);
  }
  return "";
}

function roleOf(use: LinkAttribute["use"], context: Context): Role {
  if (use === "loaded") return "asset";
  return use === "related" || context.region === "navigation" ? "navigation" : "content";
}
