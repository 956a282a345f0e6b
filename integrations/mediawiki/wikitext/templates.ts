/** Finds the template calls in wikitext, with the place of each part, so that one can be edited where it stands. */

export interface Span {
  start: number;
  end: number;
}

export interface Parameter {
  /** Empty for a positional parameter. */
  name: string;
  /** Without the spaces and comments around it. */
  value: Span & { text: string };
  /** Where its `|` stands. */
  pipeAt: number;
}

export interface Template extends Span {
  /** As `templateName` gives it. */
  name: string;
  parameters: Parameter[];
}

export interface Outline {
  /** As `markupOf` gives it. */
  markup: string;
  /** In the order in which they start. */
  templates: Template[];
}

const VERBATIM_TAGS = "nowiki|pre|syntaxhighlight|source|math|chem|ce|score|timeline|templatedata|includeonly";
const INERT_START = new RegExp(`<!--|<(${VERBATIM_TAGS})(?:\\s[^<>]*)?(?<!/)>|\\{\\{\\{[^{}]*\\}\\}\\}`, "gi");
const TOKEN = /\{\{|\}\}|\[\[(?!https?:)|\]\]|\||<ref(?:\s[^<>]*)?(?<!\/)>|<\/ref\s*>/gi;

/** A template's name in one spelling, whatever its case, spacing and namespace prefix. */
export function templateName(written: string): string {
  return written
    .replace(/[\s_]+/g, " ")
    .trim()
    .toLowerCase()
    .replace(/^template ?: ?/, "");
}

export function outlineOf(wikitext: string): Outline {
  const markup = markupOf(wikitext);
  const templates: Template[] = [];
  // A pipe belongs to the innermost of these, so one within [[a|b]] or a <ref> starts no parameter.
  const open: { opener: string; start: number; pipes: number[] }[] = [];
  for (const { 0: token, index } of markup.matchAll(TOKEN)) {
    const innermost = open.at(-1);
    if (token === "|") innermost?.pipes.push(index);
    else if (token === "]]") {
      if (innermost?.opener === "[[") open.pop();
    } else if (token === "}}") {
      if (innermost?.opener !== "{{") continue;
      templates.push(templateAt(markup, { start: innermost.start, end: index + 2 }, innermost.pipes));
      open.pop();
    } else if (token.startsWith("</")) {
      const ref = open.findLastIndex(({ opener }) => opener.startsWith("<"));
      if (ref >= 0) open.length = ref;
    } else open.push({ opener: token, start: index, pipes: [] });
  }
  return { markup, templates: templates.sort((a, b) => a.start - b.start) };
}

/** The parameter that has one of these names. Of several, one with a value comes first, and then the last. */
export function parameterOf({ parameters }: Template, names: readonly string[]): Parameter | undefined {
  const named = parameters.filter(({ name }) => names.includes(name));
  return named.findLast(({ value }) => value.text !== "") ?? named.at(-1);
}

/** The wikitext at its own length, with comments turned into spaces and what is not markup into underscores. */
export function markupOf(wikitext: string): string {
  const unclosed = new Set<string>();
  let markup = "";
  for (const { 0: opener, 1: tag, index } of wikitext.matchAll(INERT_START)) {
    if (index < markup.length || (tag && unclosed.has(tag))) continue;
    const isComment = opener === "<!--";
    const closer = isComment ? /-->|$/g : tag ? new RegExp(`</${tag}\\s*>`, "gi") : /(?:)/g;
    closer.lastIndex = index + opener.length;
    if (closer.test(wikitext)) {
      markup += wikitext.slice(markup.length, index) + (isComment ? " " : "_").repeat(closer.lastIndex - index);
    } else if (tag) unclosed.add(tag);
  }
  return markup + wikitext.slice(markup.length);
}

function templateAt(markup: string, { start, end }: Span, pipes: number[]): Template {
  const name = templateName(markup.slice(start + 2, pipes[0] ?? end - 2));
  const parameters = pipes.map((pipeAt, index) => parameterAt(markup, pipeAt, pipes[index + 1] ?? end - 2));
  return { start, end, name, parameters };
}

function parameterAt(markup: string, pipeAt: number, end: number): Parameter {
  const written = markup.slice(pipeAt + 1, end);
  const label = /^[^=[{<]*=/.exec(written)?.[0] ?? "";
  const padded = written.slice(label.length);
  const text = padded.trim();
  const start = end - (text === "" ? padded : padded.trimStart()).length;
  return { name: label.slice(0, -1).trim(), value: { start, end: start + text.length, text }, pipeAt };
}
