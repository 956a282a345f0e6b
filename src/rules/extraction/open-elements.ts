import { detached } from "./decode.ts";
import type { Tag } from "./tag-reader.ts";

const words = (list: string): Set<string> => new Set(list.split(" "));

const VOID = words("area base basefont br col embed frame hr img input keygen link meta param source track wbr");
/** Often left open. They would fill the stack, and only matter when they have a role. */
const END_TAG_OPTIONAL = words("html head body p li dd dt td th tr thead tbody tfoot option optgroup rt rp font");
const HOLDS_HTML = words("foreignobject desc title mi mo mn ms mtext annotation-xml");
const ENDS_FOREIGN_CONTENT = words(
  "b blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 hr i img li meta ol p pre span strong table ul",
);
const NAVIGATION_ROLES = words("navigation banner contentinfo complementary menu menubar search doc-toc");
const CONTENT_ROLES = words("main article note doc-footnote doc-endnotes doc-bibliography");
/** As deep as Chromium nests. Deeper elements are followed only if they change the context. */
const DEEPEST = 512;

/** What the enclosing elements make of a tag. */
export interface Context {
  region: "page" | "article" | "navigation";
  /** In SVG or MathML. */
  isForeign: boolean;
  /** How many inert templates enclose it. */
  templates: number;
}

const OUTERMOST: Context = { region: "page", isForeign: false, templates: 0 };

/** Just enough of HTML's tree building to know each tag's context, in constant time and bounded memory. */
export class OpenElements {
  private readonly stack: { key: string; context: Context }[] = [];
  private readonly openCounts = new Map<string, number>();
  private readonly isXhtml: boolean;

  constructor(isXhtml: boolean) {
    this.isXhtml = isXhtml;
  }

  get context(): Context {
    return this.stack.at(-1)?.context ?? OUTERMOST;
  }

  get depth(): number {
    return this.stack.length;
  }

  /** Returns the context of the element itself. */
  open(tag: Tag): Context {
    while (this.context.isForeign && ENDS_FOREIGN_CONTENT.has(tag.name)) this.pop();
    const outer = this.context;
    const isForeign = outer.isForeign || tag.name === "svg" || tag.name === "math";
    const region = regionOf(tag, outer.region);
    const isInert = tag.name === "template" && !tag.attributes.has("shadowrootmode");
    const own = region === outer.region && isForeign === outer.isForeign ? outer : { ...outer, region, isForeign };
    const isEmpty = isForeign || this.isXhtml ? tag.selfClosing : false;
    if (isEmpty || (!isForeign && VOID.has(tag.name))) return own;

    let inner = own;
    if (isInert) inner = { ...own, templates: own.templates + 1 };
    else if (isForeign && HOLDS_HTML.has(tag.name)) inner = { ...own, isForeign: false };
    const isFollowed =
      inner !== outer ? this.depth < 2 * DEEPEST : this.depth < DEEPEST && !END_TAG_OPTIONAL.has(tag.name);
    if (isFollowed) this.push(this.keyOf(tag.name), inner);
    return own;
  }

  close(name: string): void {
    const key = this.keyOf(name);
    if (!this.openCounts.has(key)) return;
    while (this.pop() !== key);
  }

  /** An end tag inside a template closes nothing outside it. */
  private keyOf(name: string): string {
    const { templates } = this.context;
    return templates === 0 || name === "template" ? name : `${templates} ${name}`;
  }

  private push(name: string, context: Context): void {
    const key = name.length > 12 ? detached(name) : name;
    this.stack.push({ key, context });
    this.openCounts.set(key, (this.openCounts.get(key) ?? 0) + 1);
  }

  private pop(): string {
    const key = this.stack.pop()?.key ?? "";
    const count = this.openCounts.get(key) ?? 0;
    if (count > 1) this.openCounts.set(key, count - 1);
    else this.openCounts.delete(key);
    return key;
  }
}

function regionOf(tag: Tag, outer: Context["region"]): Context["region"] {
  const role = tag.attributes.get("role")?.value.trim().toLowerCase().split(/\s/, 1)[0] ?? "";
  if (NAVIGATION_ROLES.has(role)) return "navigation";
  if (CONTENT_ROLES.has(role)) return role === "article" ? "article" : "page";
  switch (tag.name) {
    case "nav":
      return "navigation";
    case "main":
      return "page";
    case "article":
      return outer === "navigation" ? outer : "article";
    // An article's own byline, notes and asides are part of it.
    case "header":
    case "footer":
    case "aside":
      return outer === "article" ? outer : "navigation";
    default:
      return outer;
  }
}
