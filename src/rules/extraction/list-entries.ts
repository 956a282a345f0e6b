/** Finds the addresses in a sitemap, a feed or a plain list, which may arrive in pieces. */
import { Tokenizer } from "htmlparser2";
import { LIMITS } from "../limits.ts";
import { LineCounter } from "./line-counter.ts";
import { TextWindow } from "./text-window.ts";

type List = "pages" | "sitemaps";
export type OnEntry = (list: List, written: string, line: number, element: string) => void;

export interface EntryReader {
  write(text: string): void;
  end(): void;
}

const LONGEST_ENTRY = 2 * LIMITS.urlLength;
/** The elements that make an entry, and their child that has its address. */
const ENTRIES = new Map<string, { list: List; child: string }>([
  ["url", { list: "pages", child: "loc" }],
  ["sitemap", { list: "sitemaps", child: "loc" }],
  ["item", { list: "pages", child: "link" }],
  ["entry", { list: "pages", child: "link" }],
]);
/** An Atom link of another relation is for programs, as `edit` is. */
const READERS_RELATION = /^(?:alternate|enclosure|related|via)?$/;

export function plainReader(onEntry: OnEntry): EntryReader {
  let unfinished = "";
  let line = 0;
  const take = (text: string): void => {
    line++;
    if (/^\s*https?:\/\//i.test(text)) onEntry("pages", text, line, "line");
  };
  return {
    write(text) {
      const lines = (unfinished + text).split(/\n|\r(?=[^\n])/);
      unfinished = (lines.pop() ?? "").slice(0, LONGEST_ENTRY);
      lines.forEach(take);
    },
    end: () => take(unfinished),
  };
}

/** Takes only a child that has the prefix of the entry around it, which `image:loc` has not. */
export function xmlReader(onEntry: OnEntry): EntryReader {
  const window = new TextWindow();
  const lines = new LineCounter();
  let depth = 0;
  let entry: { list: List; prefix: string; child: string; depth: number } | null = null;
  /** The open child. Its address is its text, or in Atom and in an enclosure an attribute. */
  let child: { element: string; line: number; text: string; href: string; rel: string } | null = null;
  let field: "text" | "href" | "rel" | null = null;
  const add = (text: string): void => {
    if (child && field && child[field].length < LONGEST_ENTRY) child[field] = (child[field] + text).trimStart();
  };
  const addSlice = (start: number, end: number): void => {
    if (child) add(window.slice(start, end));
  };
  const addEntity = (codePoint: number): void => add(String.fromCodePoint(codePoint));
  const close = (): void => {
    if (entry && child && READERS_RELATION.test(child.rel)) {
      onEntry(entry.list, child.href || child.text, child.line, child.element);
    }
    child = null;
    if (entry?.depth === depth--) entry = null;
  };
  const ignore = (): void => {};
  const tokenizer = new Tokenizer(
    { xmlMode: true },
    {
      onopentagname(start, end) {
        depth++;
        const [, prefix = "", name = ""] = /^([^:]*:)?(.*)$/s.exec(window.slice(start, end).toLowerCase()) ?? [];
        const kind = ENTRIES.get(name);
        const isChild = prefix === entry?.prefix && depth === entry.depth + 1;
        if (kind && !entry) entry = { ...kind, prefix, depth };
        else if (isChild && (name === entry?.child || name === "enclosure")) {
          child = { element: name, line: lines.lineAt(start), text: "", href: "", rel: "" };
        }
      },
      onattribname(start, end) {
        const name = child && window.slice(start, end);
        field = name === "href" || name === "url" ? "href" : name === "rel" ? "rel" : null;
      },
      onopentagend() {
        field = "text";
      },
      onclosetag: close,
      onselfclosingtag: close,
      ontext: addSlice,
      onattribdata: addSlice,
      ontextentity: addEntity,
      onattribentity: addEntity,
      oncdata: (start, end, closerLength) => addSlice(start, end - closerLength),
      onattribend: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
    },
  );
  return {
    write(text) {
      window.write(text);
      // Lets go of the line breaks that no entry can stand before any more.
      lines.lineAt(window.start);
      lines.write(text);
      tokenizer.write(text);
    },
    end: () => tokenizer.end(),
  };
}
