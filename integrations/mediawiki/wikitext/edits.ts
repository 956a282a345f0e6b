/** The smallest edits to wikitext: each replaces one span, and every other character stays as it was. */

import { type Parameter, parameterOf, type Span, type Template } from "./outline.ts";

export interface Edit extends Span {
  text: string;
}

/** What may stand around a tag and nothing else. */
const WRAPPERS: [string, string][] = [
  ["(", ")"],
  ["<small>", "</small>"],
  ["<sup>", "</sup>"],
];

export function replacement({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** Fills the parameters that the template has, and adds the others at its end, spaced like its last one. */
export function setParameters(wikitext: string, template: Template, values: [string[], string][]): Edit[] {
  const edits: Edit[] = [];
  let added = "";
  for (const [names, value] of values) {
    const present = parameterOf(template, names);
    if (present) edits.push(filled(wikitext, present, value));
    else if (names[0]) added += spacedLikeOthers(wikitext, template, names[0], value);
  }
  // A stray pipe before the closing braces stays there.
  const last = template.scopes.findLast(({ isNamed, nodes, flat }) => isNamed || nodes.length > 0 || flat.trim());
  const written = wikitext.slice(template.start, last?.end ?? template.title.end).trimEnd();
  const at = Math.max(template.start + written.length, ...edits.map(({ end }) => end));
  return added ? [...edits, insertion(at, added)] : edits;
}

export function removeParameter(wikitext: string, { pipeAt, end }: Parameter): Edit {
  // The space before the pipe goes and the space after the value stays, which also keeps closing braces on their line.
  const start = pipeAt - (/\s*$/.exec(wikitext.slice(Math.max(0, pipeAt - 80), pipeAt))?.[0].length ?? 0);
  return { start, end: pipeAt + wikitext.slice(pipeAt, end).trimEnd().length, text: "" };
}

/** Takes the space before the tag too, unless what stood around it would then run together. */
export function removeTag(wikitext: string, tag: Span): Edit {
  const [open = "", close = ""] =
    WRAPPERS.find(([open, close]) => wikitext.endsWith(open, tag.start) && wikitext.startsWith(close, tag.end)) ?? [];
  const [start, end] = [tag.start - open.length, tag.end + close.length];
  const [before = "", after] = [wikitext[start - 1], wikitext.slice(end, end + 2)];
  if (before === "\n" && /^(?:\n|<\/|$)/.test(after)) return { start: start - 1, end, text: "" };
  if (before === "\n") return { start, end: after.startsWith(" ") ? end + 1 : end, text: "" };
  const isAtBreak = /^(?:[\s<|}\]]|[.,;:)]?(?:[\s<]|$))/.test(after);
  if (before === " ") return { start: isAtBreak ? start - 1 : start, end, text: "" };
  return { start, end, text: isAtBreak || /[\]}>=|]/.test(before) ? "" : " " };
}

export function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** The edits must not overlap. Those at one place are made in the order given. */
export function applied(wikitext: string, edits: readonly Edit[]): string {
  let result = "";
  let keptFrom = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += wikitext.slice(keptFrom, start) + text;
    keptFrom = end;
  }
  return result + wikitext.slice(keptFrom);
}

function filled(wikitext: string, { value }: Parameter, text: string): Edit {
  if (value.text) return replacement(value, text);
  if (wikitext.slice(value.start - 2, value.start) !== " =") return insertion(value.start, text);
  // One space goes after the sign, and the one before the next pipe stays.
  const hasSpare = /^ (?:\s|<!--)/.test(wikitext.slice(value.start, value.start + 5));
  return hasSpare ? insertion(value.start + 1, text) : insertion(value.start, ` ${text}`);
}

function spacedLikeOthers(wikitext: string, template: Template, name: string, value: string): string {
  const model = template.scopes.findLast(({ isNamed, value }) => isNamed && value.text !== "");
  if (!model) return `|${name}=${value}`;
  const before = wikitext.slice(template.start, model.pipeAt);
  const gap = before
    .slice(before.trimEnd().length)
    .replace(/^\s*\n/, "\n")
    .replace(/^ +$/, " ");
  const [, indent = "", left = "", right = ""] =
    /^\|(\n *| ?).*?( ?)=( ?)/s.exec(wikitext.slice(model.pipeAt, model.value.start)) ?? [];
  return `${gap}|${indent}${name}${left}=${right}${value}`;
}
