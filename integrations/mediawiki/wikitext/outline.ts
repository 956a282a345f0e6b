/** A page's templates, comments and references, each with its place in the wikitext. */

export interface Span {
  start: number;
  end: number;
}

/** Wikitext that is read as a whole: the page, the content of a reference, or the value of a parameter. */
export interface Scope extends Span {
  /** What stands directly in it, in order. */
  nodes: Node[];
  /** Its text at its own length, with comments turned into spaces and other nodes into `NODE`. */
  flat: string;
  owner?: Node;
}

export interface Parameter extends Scope {
  /** A number for a positional parameter. */
  name: string;
  isNamed: boolean;
  pipeAt: number;
  /** Without the spaces and comments around it. */
  value: Span & { text: string };
}

export interface Template extends Span {
  kind: "template";
  parent: Scope;
  /** As written, without the spaces and comments around it. */
  title: Span & { text: string };
  scopes: Parameter[];
}

/** A `ref` also stands for a list of references. The content of `other`, such as a gallery, is not read. */
export type Node = Template | (Span & { kind: "ref" | "comment" | "other"; parent: Scope; scopes: Scope[] });

export interface Outline extends Scope {
  wikitext: string;
  /** At any depth. */
  templates: Template[];
  refs: Scope[];
}

export const NODE = "\ufffc";

/** The innermost scope that holds an offset, and the node there whose content is not read, if that holds it. */
export function scopeAt(scope: Scope, offset: number): { scope: Scope; unread?: Node } {
  const node = scope.nodes[firstNodeAfter(scope, offset)];
  if (!node || node.start > offset) return { scope };
  const inner = node.scopes.find(({ start, end }) => start <= offset && offset < end);
  return inner ? scopeAt(inner, offset) : { scope, unread: node };
}

/** The nodes that stand directly in the scope and overlap the span. */
export function nodesIn(scope: Scope, { start, end }: Span): Node[] {
  const last = firstNodeAfter(scope, end - 1);
  return scope.nodes.slice(firstNodeAfter(scope, start), last + 1).filter((node) => node.start < end);
}

/** The templates among these nodes and in their parameters. A reference is a text of its own. */
export function templatesAmong(nodes: readonly Node[]): Template[] {
  return nodes.flatMap((node) =>
    node.kind === "template" ? [node, ...node.scopes.flatMap((scope) => templatesAmong(scope.nodes))] : [],
  );
}

export function flatOf(scope: Scope, { start, end }: Span): string {
  return scope.flat.slice(start - scope.start, end - scope.start);
}

/** The parameter that has one of these names. Of several, one with a value comes first, and then the last. */
export function parameterOf({ scopes }: Template, names: readonly string[]): Parameter | undefined {
  const named = scopes.filter(({ name }) => names.includes(name));
  return named.findLast(({ value }) => value.text !== "") ?? named.at(-1);
}

export function valueIn(template: Template, names: readonly string[]): string {
  return parameterOf(template, names)?.value.text ?? "";
}

export function withoutComments(wikitext: string): string {
  return wikitext.replace(/<!--.*?(?:-->|$)/gs, "");
}

/** The index of the first node that ends after the offset. */
function firstNodeAfter({ nodes }: Scope, offset: number): number {
  let [low, high] = [0, nodes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((nodes[middle]?.end ?? 0) > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}
