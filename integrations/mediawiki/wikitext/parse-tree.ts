/**
 * Makes an outline from the parse tree of MediaWiki's own preprocessor, so the bot and the wiki never disagree on where
 * a template or a parameter ends. The tree has no offsets: they are counted from the text that it stands for.
 */

import { parseDocument } from "htmlparser2";
import { NODE, type Node, type Outline, type Parameter, type Scope, type Span, type Template } from "./outline.ts";

/** Gives the XML of MediaWiki's `parsetree` for a text. */
export type Preprocess = (wikitext: string) => Promise<string>;

export class UnreadablePage extends Error {}

/** Stands between the texts of one request. */
const DIVIDER = "<nowiki>doorknock</nowiki>";
const HOLDS_WIKITEXT = /^(?:ref|references)$/i;

type Xml = ReturnType<typeof parseDocument>["children"][number];

export async function outlineOf(wikitext: string, preprocess: Preprocess): Promise<Outline> {
  const page: Outline = { wikitext, start: 0, end: wikitext.length, nodes: [], flat: "", templates: [], refs: [] };
  // The preprocessor leaves the content of a tag as it is, so each depth of references takes another request.
  for (let scopes: Scope[] = [page]; scopes.length > 0; ) {
    const known = page.refs.length;
    await fill(page, scopes, preprocess);
    scopes = page.refs.slice(known);
  }
  return page;
}

/** Reads many scopes in one request, unless markup that is left open in one of them runs on into the next. */
async function fill(page: Outline, scopes: Scope[], preprocess: Preprocess): Promise<void> {
  const texts = scopes.map(({ start, end }) => page.wikitext.slice(start, end));
  const [root] = parseDocument(await preprocess(texts.join(DIVIDER)), { xmlMode: true }).children;
  const parts = scopes.length > 1 ? divided(childrenOf(root)) : [childrenOf(root)];
  if (parts.length === texts.length && parts.every((part, index) => sourceOf(part) === texts[index])) {
    for (const [index, scope] of scopes.entries()) read(page, scope, parts[index] ?? []);
  } else if (scopes.length > 1) {
    const middle = scopes.length >> 1;
    for (const half of [scopes.slice(0, middle), scopes.slice(middle)]) await fill(page, half, preprocess);
  } else throw new UnreadablePage("the wiki's parse tree does not match its text");
}

function divided(elements: Xml[]): Xml[][] {
  const parts: Xml[][] = [[]];
  for (const element of elements) {
    if (nameOf(element) === "ext" && sourceOf([element]) === DIVIDER) parts.push([]);
    else parts.at(-1)?.push(element);
  }
  return parts;
}

/** The syntax that an element of the tree stands for, before and after its content. */
const SYNTAX: Record<string, [string, string]> = { template: ["{{", "}}"], tplarg: ["{{{", "}}}"], part: ["|", ""] };

function sourceOf(elements: readonly Xml[]): string {
  return elements
    .map((element) => {
      if ("data" in element) return element.data;
      const children = childrenOf(element);
      if (nameOf(element) === "ext") {
        const [tag, content] = [children.slice(0, 2), children.slice(2)];
        return `<${sourceOf(tag)}${content.length > 0 ? ">" : "/>"}${sourceOf(content)}`;
      }
      const [before, after] = SYNTAX[nameOf(element)] ?? ["", ""];
      return before + sourceOf(children) + after;
    })
    .join("");
}

function read(page: Outline, scope: Scope, elements: Xml[]): void {
  let at = scope.start;
  for (const element of withoutHeadings(elements)) {
    const source = sourceOf([element]);
    if ("data" in element) scope.flat += source;
    else {
      const node = nodeOf(page, element, { start: at, end: at + source.length, parent: scope });
      scope.nodes.push(node);
      scope.flat += (node.kind === "comment" ? " " : NODE).repeat(source.length);
    }
    at += source.length;
  }
}

function withoutHeadings(elements: Xml[]): Xml[] {
  return elements.flatMap((element) =>
    ["h", "possible-h"].includes(nameOf(element)) ? withoutHeadings(childrenOf(element)) : [element],
  );
}

function nodeOf(page: Outline, element: Xml, place: Span & { parent: Scope }): Node {
  if (nameOf(element) === "template") return templateOf(page, element, place);
  if (nameOf(element) === "comment") return { ...place, kind: "comment", scopes: [] };
  const [name, attributes, inner] = childrenOf(element).map((child) => sourceOf([child]));
  if (nameOf(element) !== "ext" || !HOLDS_WIKITEXT.test(name ?? "")) return { ...place, kind: "other", scopes: [] };
  const ref: Node = { ...place, kind: "ref", scopes: [] };
  if (inner?.trim()) {
    const start = place.start + `<${name}${attributes}>`.length;
    ref.scopes = [{ start, end: start + inner.length, nodes: [], flat: "", owner: ref }];
    page.refs.push(...ref.scopes);
  }
  return ref;
}

function templateOf(page: Outline, element: Xml, place: Span & { parent: Scope }): Template {
  const [titleXml, ...parts] = childrenOf(element);
  const title = childrenOf(titleXml);
  const template: Template = { ...place, kind: "template", title: trimmed(title, place.start + 2), scopes: [] };
  page.templates.push(template);
  let pipeAt = place.start + 2 + sourceOf(title).length;
  let position = 0;
  for (const part of parts) {
    const [name, value] = [0, -1].map((index) => childrenOf(childrenOf(part).at(index))) as [Xml[], Xml[]];
    const isNamed = childrenOf(part).length > 2;
    const end = pipeAt + sourceOf([part]).length;
    const start = end - sourceOf(value).length;
    const parameter: Parameter = {
      ...{ start, end, nodes: [], flat: "", owner: template, isNamed, pipeAt },
      name: isNamed ? trimmed(name, 0).text : String(++position),
      value: trimmed(value, start),
    };
    read(page, parameter, value);
    template.scopes.push(parameter);
    pipeAt = end;
  }
  return template;
}

function trimmed(elements: Xml[], at: number): Span & { text: string } {
  const padded = elements
    .map((element) => (nameOf(element) === "comment" ? " ".repeat(sourceOf([element]).length) : sourceOf([element])))
    .join("");
  const text = padded.trim();
  const start = at + (text === "" ? 0 : padded.length - padded.trimStart().length);
  return { start, end: start + text.length, text };
}

function childrenOf(element: Xml | undefined): Xml[] {
  return element && "children" in element ? element.children : [];
}

function nameOf(element: Xml): string {
  return "name" in element ? element.name : "";
}
