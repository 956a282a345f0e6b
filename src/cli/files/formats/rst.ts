import { scanHtml } from "./html.ts";
import {
  definitionKey,
  emptyScan,
  type LinkPattern,
  type LocalReference,
  type Naming,
  referenceAt,
  type Scan,
} from "./scan.ts";

/** Directives whose body is not text with links in it. */
const LITERAL_DIRECTIVE =
  /^(code|code-block|sourcecode|highlight|math|raw|doctest|test(code|output|setup|cleanup)|graphviz|digraph|mermaid|plot|ipython|jupyter-execute|productionlist|autosummary|literalinclude|toctree|uml|code-tab|prompt)$/;
const DIRECTIVE = /^\s*(?:[-*] +)?\.\. +(?:\|[^|]+\| +)?([\w:.+-]+?) ?::(?: +|$)/;
const TARGET = /^(\s*\.\. +_)(?:`([^`]+)`|((?:\\.|[^:\\]|:(?=\S))+)):(?=\s|$)/;
const ADORNMENT = /^([!-/:-@[-`{-~])\1+\s*$/;
export const FILE_DIRECTIVES: Record<string, Omit<LinkPattern, "pattern">> = {
  image: { names: "file", element: "img" },
  figure: { names: "file", element: "img" },
  literalinclude: { names: "file", element: "include" },
  include: { names: "include", element: "include" },
};
/** The roles of Sphinx that name something in the project's own files. */
export const ROLES: Record<string, Naming> = {
  doc: "page",
  ref: "label",
  numref: "label",
  term: "term",
  download: "file",
};

const INLINE = new RegExp(
  [
    // A literal, in which nothing counts.
    /``(?:[^`]|`(?!`)){1,2000}``+/,
    /(?<![\w`])(?::(?<role>[\w:.+-]+):|(?<isTarget>_))?`(?<body>[^`\s][^`]{0,1000})`(?<suffix>__?)?/,
    /(?<![\w/="'])(?<url>https?:\/\/[^\s<>`"|\\]*[\w/=#~+)-])/,
    /(?<=^|[\s(])(?<word>[a-z\d]+(?:[-._+][a-z\d]+)*)_(?=$|[\s.,;:!?)])/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "dgi",
);
/** `text <target>`, or only a target. */
export const TITLED = /^(?:(?<label>[^<]*?)\s*<(?=[^<>]+>$)|[~!]?)(?<target>[^<>]+)>?$/d;

/** The id that docutils makes of a name. */
export function docutilsId(name: string): string {
  const ascii = name.toLowerCase().replaceAll("ß", "sz").replaceAll("æ", "ae").replaceAll("ø", "o").normalize("NFKD");
  return ascii
    .replace(/[^\0-\x7f]/g, "")
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^[-\d]+|-+$/g, "");
}

/** Finds the links, targets and sections of reStructuredText. References are neither in order nor given lines. */
export function scanRst(text: string, page: string, offset = 0): Scan {
  return new RstScanner(text, page, offset).scan();
}

interface Line {
  text: string;
  start: number;
  /** Infinite for a blank line, which belongs to any block. */
  indent: number;
}

class RstScanner {
  private readonly found = emptyScan();
  private readonly lines: Line[];
  private readonly text: string;
  private readonly page: string;
  private readonly offset: number;

  constructor(text: string, page: string, offset: number) {
    [this.text, this.page, this.offset] = [text, page, offset];
    this.lines = Array.from(text.matchAll(/^\uFEFF?(.*)(?:\r\n?|\n|$)/gm), ({ 0: whole, 1: line = "", index }) => {
      const indent = line.search(/\S/);
      const start = index + (whole.startsWith("\uFEFF") ? 1 : 0);
      return { text: line, start, indent: indent < 0 ? Number.POSITIVE_INFINITY : indent };
    });
  }

  scan(): Scan {
    for (let row = 0; row < this.lines.length; ) row = this.readBlock(row);
    const { references, definitions } = this.found;
    this.found.references = references.filter(
      ({ names, written }) => names !== "definition" || !definitions.has(definitionKey(written)),
    );
    return this.found;
  }

  /** Returns the row after what it has read. */
  private readBlock(row: number): number {
    const { text, indent } = this.lineAt(row);
    if (indent === Number.POSITIVE_INFINITY || ADORNMENT.test(text)) {
      return text.trim() === "::" ? this.endOfLiteral(row, row + 1) : row + 1;
    }
    const directive = DIRECTIVE.exec(text);
    if (directive) return this.readDirective(row, directive[1] ?? "", directive[0].length);
    if (/^\s*(\.\. +_|__ )/.test(text)) return this.readTarget(row);
    if (/^\s*\.\.( +[^[]|\s*$)/.test(text))
      return text.trim() === ".." && this.isBlank(row + 1) ? row + 1 : this.endOfBody(row);
    const next = this.lineAt(row + 1).text.trimEnd();
    if (ADORNMENT.test(next) && next.length >= Math.min(4, text.trim().length)) {
      this.addSection(text.trim());
      this.readInline(row, row + 1);
      return row + 2;
    }
    let end = row + 1;
    while (!this.isBlank(end) && !/^\s*\.\. /.test(this.lineAt(end).text)) end++;
    if (/^\s*>>>/.test(text)) return end;
    this.readInline(row, end);
    return /::\s*$/.test(this.lineAt(end - 1).text) ? this.endOfLiteral(end - 1, end) : end;
  }

  private readDirective(row: number, name: string, argumentColumn: number): number {
    const end = this.endOfBody(row);
    const argument = this.lineAt(row).text.slice(argumentColumn).trim();
    const kind = FILE_DIRECTIVES[name];
    if (kind && !/^<|\|/.test(argument)) this.addRestOfLine(row, argumentColumn, kind);
    let body = row + 1;
    for (; body < end && !this.isBlank(body); body++) {
      const [option, key, value = ""] = /^\s*:([\w-]+):(?=\s|$) *(?=(.*))/.exec(this.lineAt(body).text) ?? [];
      if (!option) break;
      if (key === "name" || key === "label") this.addLabel(value.trim());
      if (key === "target" && !value.endsWith("_")) this.addRestOfLine(body, option.length, ADDRESS);
    }
    if (name === "toctree") {
      const start = this.lineAt(row + 1).start;
      const entries = this.text.slice(start, this.lineAt(end).start);
      this.found.references.push(...toctreeEntries(entries, this.page, this.offset + start));
    }
    if (name === "glossary") this.addTerms(body, end);
    if (name === "raw") this.addRawHtml(body, end);
    if (LITERAL_DIRECTIVE.test(name)) return end;
    if (kind) return body;
    // The argument of a note is the start of its text, and may run on.
    while (body < end && !this.isBlank(body)) body++;
    this.readInline(row, body);
    return argument.endsWith("::") ? this.endOfLiteral(body - 1, body, 3) : body;
  }

  private readTarget(row: number): number {
    let end = row + 1;
    while (!this.isBlank(end) && this.lineAt(end).indent > this.lineAt(row).indent) end++;
    const { text, start } = this.lineAt(row);
    const [head = text.slice(0, text.indexOf("__") + 2), , quoted, plain] = TARGET.exec(text) ?? [];
    const name = (quoted ?? plain ?? "_").replaceAll("\\", "");
    const rest = this.text.slice(start + head.length, this.lineAt(end).start);
    const address = /(?<target>\S(?:.*\S)?)/ds.exec(rest);
    this.found.definitions.set(definitionKey(name), "");
    if (!address) this.addLabel(name);
    else if (!/(?<!\\)_$/.test(address[0]) || address[0].includes("/"))
      this.add(address, start + head.length, ADDRESS, name);
    return end;
  }

  private readInline(row: number, end: number): void {
    const start = this.lineAt(row).start;
    const text = this.text.slice(start, this.lineAt(end).start);
    if (!/[`_]|:\/\//.test(text)) return;
    for (const match of text.matchAll(INLINE)) {
      const { role, isTarget, body = "", suffix, url, word } = match.groups ?? {};
      const bodyStart = start + (match.indices?.groups?.body?.[0] ?? match.index);
      const titled = TITLED.exec(url ? withoutLoneBracket(url) : (word ?? body));
      // In a table's cell, the next line of a phrase holds the other cells too.
      if (!titled || /\n.*\||\|.*\n/.test(body)) continue;
      const names = role && ROLES[role.replace(/^std:/, "")];
      if (names && !body.startsWith("!")) this.add(titled, bodyStart, { names, element: "a" });
      else if (isTarget) this.addTarget(body);
      else if (url) this.add(titled, bodyStart, ADDRESS, url);
      else if (suffix && /(^|\s)<[^<>]+>$/.test(body)) {
        const { label, target = "" } = titled.groups ?? {};
        if (suffix === "_") this.found.definitions.set(definitionKey(label || target), "");
        if (!/(?<!\\)_$/.test(target) || target.includes("/")) this.add(titled, bodyStart, ADDRESS);
      } else if (word || (suffix === "_" && !body.includes("<")))
        this.add(titled, bodyStart, { names: "definition", element: "a" }, word ?? body);
    }
  }

  private addRestOfLine(row: number, column: number, kind: Omit<LinkPattern, "pattern">): void {
    const { text, start } = this.lineAt(row);
    const match = /(?<target>\S(?:.*\S)?)/d.exec(text.slice(column));
    if (match) this.add(match, start + column, /^https?:/.test(match[0]) ? { ...kind, names: "address" } : kind);
  }

  private add(match: RegExpExecArray, start: number, kind: Omit<LinkPattern, "pattern">, label?: string): void {
    if (match.groups) match.groups.label ??= label ?? "";
    const reference = referenceAt(match, kind, this.page, this.offset + start);
    if (kind.names === "address") reference.written = reference.written.replace(/\\(.)|\s+/g, "$1");
    this.found.references.push(reference);
  }

  private addSection(title: string): void {
    const text = title.replace(/:[\w:.+-]+:`~(?:\w+\.)*|:[\w:.+-]+:(?=`)|\s*<[^<>]+>(?=`)|(?<=`)__?|[`*]|\\(?=.)/g, "");
    this.found.headings.push({ text, wholeText: text, customId: null, depth: 1 });
    this.found.definitions.set(definitionKey(text), "");
  }

  private addLabel(name: string): void {
    this.found.labels.push(definitionKey(name));
    this.addTarget(name);
  }

  private addTarget(name: string): void {
    this.found.definitions.set(definitionKey(name), "");
    this.found.anchors.add(docutilsId(name));
  }

  private addTerms(row: number, end: number): void {
    const lines = this.lines.slice(row, end);
    const indent = lines.reduce((least, line) => Math.min(least, line.indent), Number.POSITIVE_INFINITY);
    for (const { text } of lines.filter((line) => line.indent === indent)) {
      this.found.terms.push(definitionKey(text.replace(/ : .*|[`*]/g, "")));
    }
  }

  private addRawHtml(row: number, end: number): void {
    const { start } = this.lineAt(row);
    const { references, anchors } = scanHtml(this.text.slice(start, this.lineAt(end).start), this.page);
    for (const name of anchors) this.found.anchors.add(name);
    const shift = this.offset + start;
    for (const found of references)
      this.found.references.push({ ...found, start: shift + found.start, end: shift + found.end });
  }

  /** A literal block is what stands further in than the text, not the bullet, of the line that announces it. */
  private endOfLiteral(row: number, from: number, inset = 0): number {
    const column = /^\s*(?:(?:[-*+]|\d+\.|#\.) +)?/.exec(this.lineAt(row).text)?.[0].length ?? 0;
    let end = from;
    while (end < this.lines.length && this.lineAt(end).indent > column + inset) end++;
    return end;
  }

  private endOfBody(row: number): number {
    const column = this.lineAt(row).text.indexOf("..");
    let end = row + 1;
    while (end < this.lines.length && this.lineAt(end).indent > column) end++;
    return end;
  }

  private isBlank(row: number): boolean {
    return this.lineAt(row).indent === Number.POSITIVE_INFINITY;
  }

  private lineAt(row: number): Line {
    return this.lines[row] ?? { text: "", start: this.text.length, indent: Number.POSITIVE_INFINITY };
  }
}

const ADDRESS = { names: "address", element: "a" } as const;
const TOCTREE_ENTRY =
  /^[ \t]*(?:(?<label>\S.*?)[ \t]*<(?=[^<>\n]+>[ \t]*$))?(?<target>(?!\.\. |---)[^\s:<>][^<>\r\n]*?)>?[ \t]*$/dgm;

/** The pages that the body of a `toctree` lists. A glob is none. */
export function toctreeEntries(body: string, page: string, offset: number): LocalReference[] {
  return [...body.matchAll(TOCTREE_ENTRY)]
    .filter(({ groups }) => !/[*?[]|^self$|: /.test(groups?.target ?? ""))
    .map((match) => {
      const names = /^\w+:/.test(match.groups?.target ?? "") ? "address" : "page";
      return referenceAt(match, { names, element: "a" }, page, offset);
    });
}

function withoutLoneBracket(url: string): string {
  return url.includes("(") ? url : url.replace(/[.,]?\).*/, "");
}
