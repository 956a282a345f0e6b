import { DOMParser } from "linkedom";

/** A run of text that a reader sees as one heading, paragraph or cell. */
export interface Block {
  text: string;
  /** 1 to 6 for a heading, else 0. */
  level: number;
  /** Characters outside links, which are mostly menus. */
  proseLength: number;
  isInMain: boolean;
  /** In the page's own header, where a heading is usually the site's name. */
  isInBanner: boolean;
  /** Wholly inside links. */
  isLink: boolean;
  /** A picture made of characters, which is no prose. */
  isDrawing: boolean;
  /** The names, classes and types of the elements that opened since the block before. */
  markup: string;
}

/** A page as a reader sees it on arrival, without its menus, footers and hidden parts. */
export interface Outline {
  title: string;
  blocks: Block[];
  /** The content's own text: that of `<main>`, where there is one. */
  proseLength: number;
  bodyClasses: string[];
  canonical: string;
  /** The classes and ids of what is shown, and the addresses and descriptions of its pictures. */
  names: string;
  /** By lower-case name or property. */
  metas: Map<string, string>;
  /** The text of scripts, the addresses of scripts and frames, and the names of the root's attributes. */
  code: string;
  /** There is an empty place for a script to draw the real page in. */
  isAppShell: boolean;
}

/** The part of linkedom's tree that is read here. Its own types need the browser's. */
interface TreeNode {
  nodeType: number;
  localName: string;
  textContent: string;
  childNodes: TreeNode[];
  attributes: Iterable<{ name: string; value: string }>;
}

type Attributes = Record<string, string | undefined>;
type Place = { level: number; isInLink: boolean; isInMain: boolean; isInBanner: boolean };

const ELEMENT_NODE = 1;
const TEXT_NODE = 3;
/** Only the start of a block or title is ever read, so no search of it can be made slow. */
const KEPT_LENGTH = 600;
const SHORTEST_DRAWING = 40;
const INLINE = /^(?:a|abbr|b|big|code|em|font|i|mark|q|s|small|span|strong|sub|sup|time|tt|u|wbr)$/;
const UNSEEN = /^(?:aside|dialog|footer|nav|noscript|select|style|svg|template|textarea)$/;
const FURNITURE_ROLE = /^(?:navigation|contentinfo|complementary|dialog|menu)$/;
const FURNITURE_NAME =
  /(?:^|\s)(?:(?:site|main|page|top|global)[-_]?)?(?:nav|navbar|navigation|menu|footer|sidebar|breadcrumbs?|modal|(?:cookie|footer)[-_][\w-]{1,30}|[\w-]{0,30}consent[\w-]{0,30}|d-none|hidden|hide|is-hidden)(?:\s|$)/i;
const CONDITIONAL =
  /^(?:hidden|v-(?:if|else|else-if|show|cloak)|x-(?:show|cloak)|(?:data-)?ng-(?:if|show|hide|cloak))$/;
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const APP_ROOT = /^(?:app|root|app-root|__next|__nuxt)$/;

export function readOutline(html: string): Outline {
  const document = new DOMParser().parseFromString(html, "text/html") as unknown as TreeNode;
  const page: Outline = {
    title: "",
    blocks: [],
    proseLength: 0,
    bodyClasses: [],
    canonical: "",
    names: "",
    metas: new Map(),
    code: "",
    isAppShell: false,
  };
  const hiddenSelectors = new Set<string>();
  let block = startBlock();

  function endBlock(): void {
    const text = collapse(block.text);
    if (!text) return;
    const isDrawing = isDrawn(text);
    page.blocks.push({
      ...block,
      text: text.slice(0, KEPT_LENGTH),
      isDrawing,
      proseLength: isDrawing ? 0 : block.proseLength,
    });
    block = startBlock();
  }

  // A stack of our own, since a page can nest deeper than calls can. Null marks the end of a block.
  const stack: [TreeNode | null, Place][] = [];
  function pushChildren(parent: TreeNode, place: Place): void {
    for (const child of [...parent.childNodes].reverse()) stack.push([child, place]);
  }

  pushChildren(document, { level: 0, isInLink: false, isInMain: false, isInBanner: false });
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [node, place] = next;
    if (!node) {
      endBlock();
      continue;
    }
    if (node.nodeType === TEXT_NODE) addText(block, node.textContent, place);
    if (node.nodeType !== ELEMENT_NODE) continue;

    const name = node.localName.toLowerCase();
    const attributes = readAttributes(node);
    noteFacts(page, node, name, attributes);
    if (name === "style") for (const selector of findHiddenSelectors(node.textContent)) hiddenSelectors.add(selector);
    if (name === "title" || name === "script" || isUnseen(name, attributes, hiddenSelectors)) continue;

    if (INLINE.test(name) || place.level > 0) {
      if (!INLINE.test(name)) block.text += " ";
    } else {
      endBlock();
      stack.push([null, place]);
    }
    block.markup += ` <${name}> ${attributes.class ?? ""} ${attributes.id ?? ""} ${attributes.itemtype ?? ""}`;
    page.names += namesOf(name, attributes);
    pushChildren(node, enter(place, name, attributes));
  }
  endBlock();

  const main = page.blocks.filter((each) => each.isInMain);
  page.proseLength = sumProse(main.length > 0 ? main : page.blocks);
  return page;
}

export function sumProse(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + block.proseLength, 0);
}

function startBlock(): Block {
  return {
    text: "",
    level: 0,
    proseLength: 0,
    isInMain: false,
    isInBanner: false,
    isLink: true,
    isDrawing: false,
    markup: "",
  };
}

function isDrawn(text: string): boolean {
  if (text.length < SHORTEST_DRAWING) return false;
  const letters = text.match(/[\p{L}\p{N}]/gu) ?? [];
  return letters.length < text.length / 4 || new Set(letters).size <= 6;
}

function namesOf(name: string, { class: classes = "", id = "", src = "", alt = "" }: Attributes): string {
  const picture = name === "img" && !src.startsWith("data:") ? `${src.slice(src.lastIndexOf("/") + 1)} ${alt}` : "";
  // A heading's id is made of its words, and is no second sign.
  return `${classes} ${/^h\d$/.test(name) ? "" : id} ${picture} `;
}

function addText(block: Block, text: string, place: Place): void {
  block.text += text;
  block.level = place.level;
  block.isInMain = place.isInMain;
  block.isInBanner = place.isInBanner;
  if (!place.isInLink && text.trim()) block.isLink = false;
  if (place.isInLink || place.level > 0) return;
  // One of these characters says about as much as three letters.
  const denseCount = text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0;
  block.proseLength += collapse(text).length + 2 * denseCount;
}

function enter(place: Place, name: string, attributes: Attributes): Place {
  return {
    level: /^h[1-6]$/.test(name) ? Number(name[1]) : place.level,
    isInLink: place.isInLink || name === "button" || (name === "a" && attributes.href !== undefined),
    isInMain: place.isInMain || name === "main" || attributes.role === "main",
    isInBanner: place.isInBanner || (!place.isInMain && (name === "header" || attributes.id === "header")),
  };
}

function noteFacts(page: Outline, node: TreeNode, name: string, attributes: Attributes): void {
  if (name === "title") page.title ||= collapse(node.textContent).slice(0, KEPT_LENGTH);
  if (name === "html") page.code += ` ${Object.keys(attributes).join(" ")}`;
  if (name === "body") page.bodyClasses = attributes.class?.split(/\s+/) ?? [];
  if (name === "link" && attributes.rel === "canonical") page.canonical ||= attributes.href ?? "";
  if (name === "meta") {
    page.metas.set((attributes.name ?? attributes.property ?? "").toLowerCase(), attributes.content?.trim() ?? "");
  }
  if (name === "script" || name === "frame" || name === "iframe") page.code += ` ${attributes.src ?? ""}`;
  if (name === "script") page.code += ` ${node.textContent}`;
  if (APP_ROOT.test(attributes.id ?? name) && node.childNodes.every((child) => child.nodeType !== ELEMENT_NODE)) {
    page.isAppShell = true;
  }
}

function isUnseen(name: string, attributes: Attributes, hiddenSelectors: Set<string>): boolean {
  // A body is often hidden until its fonts or scripts have loaded.
  if (name === "html" || name === "body") return false;
  const { id = "", class: classes = "", role = "", style = "" } = attributes;
  return (
    UNSEEN.test(name) ||
    FURNITURE_ROLE.test(role) ||
    FURNITURE_NAME.test(`${id} ${classes}`) ||
    HIDING_STYLE.test(style) ||
    attributes["aria-hidden"] === "true" ||
    Object.keys(attributes).some((attribute) => CONDITIONAL.test(attribute)) ||
    hiddenSelectors.has(`#${id}`) ||
    classes.split(/\s+/).some((each) => hiddenSelectors.has(`.${each}`))
  );
}

/** Only a lone class or id is looked up later, which is how a page hides a view that it may need. */
function findHiddenSelectors(css: string): string[] {
  const rules = css.split("}").filter((rule) => HIDING_STYLE.test(rule));
  return rules.flatMap((rule) => (rule.split("{")[0] ?? "").split(",").map((selector) => selector.trim()));
}

/** linkedom keeps the case of attribute names. */
function readAttributes(node: TreeNode): Attributes {
  return Object.fromEntries(Array.from(node.attributes, ({ name, value }) => [name.toLowerCase(), value]));
}

function collapse(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
