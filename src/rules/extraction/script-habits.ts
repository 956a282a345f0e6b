/** The ways in which scripts give meaning to a fragment that no element has for its id. */

const IN_PAGE_LINK = /\shref\s*=\s*["']?#([^\s"'>]+)/i;
/** Attributes by which a script or its framework takes a link's click. */
const CONTROL_MARKUP = new RegExp(
  `\\s(?:${[
    "on(?:click|mousedown)",
    "(?:@|v-on:|x-on:|ng-|wire:)click",
    "hx-\\w+",
    "aria-(?:controls|expanded|haspopup)",
    "role\\s*=\\s*[\"']?(?:button|tab|menuitem|switch)",
    "data-(?:[\\w-]{1,20}-)?(?:toggle|dismiss|target|action|modal|popup|slide|tab|filter|open|close|js)",
    "class\\s*=\\s*[\"']?[^\"']{0,200}\\b(?:js-\\w+|toggler?|trigger)",
  ].join("|")})\\b`,
  "i",
);
/** Names for an act, where a section would have a topic. */
const CONTROL_NAME =
  /^(?:(?:open|close|show|hide|toggle)(?:[-_]?(?:menu|nav|search|modal|all|more))?|(?:mobile|main)?[-_]?(?:menu|nav)|cancel|dismiss|back|next|prev(?:ious)?|more|search|share|print|login|logout|modal|popup|submit|reset|void|none|null|nogo|noop)$/i;

/** Parts of an interface, in a longer fragment. Alone, `#modal` and `#cookies` are also topics. */
const WIDGET_NAME =
  /modal.|.modal|pop-?up|-pop-|lightbox|offcanvas|disqus|sidr-|^cmp|cookie[-_]?(?:settings|pref)|nav-mobile|to-?top$|.-widget$/i;
/** The same as a word of a link's class or id. */
const WIDGET_WORD =
  /(?<![a-z])(?:modal|popup|dialog|lightbox|drawer|m?burger|hamburger|mobile|responsive|tab|signin|control)(?![a-z])/;
const OWN_NAMES = /\s(?:class|id)\s*=\s*["']?([^"'>]*)/gi;

/** Libraries that draw a page's text from Markdown or from an API's description. */
const DRAWS_HEADINGS =
  /\b(?:docsify|marked|showdown|markdown-it|markdeep|strapdown|zero-md|md-block|respec|redoc|rapidoc|swagger-ui)\b/i;
/** Libraries that give each heading an id made of its words. */
const ADDS_HEADING_IDS = /\b(?:anchor-?js|anchors?(?:\.min)?\.js|tocbot|tocify|toc(?:\.min)?\.js)\b/i;

/** The fragment of an `<a href="#…"` tag that is a script's control. Only its markup makes that certain. */
export function findControl(tag: string): { name: string; isCertain: boolean } | null {
  const name = IN_PAGE_LINK.exec(tag)?.[1];
  if (name === undefined) return null;
  const isCertain = CONTROL_MARKUP.test(tag);
  const names = Array.from(tag.matchAll(OWN_NAMES), (match) => match[1]).join(" ");
  const words = names.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return isCertain || CONTROL_NAME.test(name) || WIDGET_NAME.test(name) || WIDGET_WORD.test(words)
    ? { name, isCertain }
    : null;
}

/** What the library that a `<script` tag loads adds to the page. */
export function findHeadingScript(tag: string): "headings" | "headingIds" | null {
  if (DRAWS_HEADINGS.test(tag)) return "headings";
  return ADDS_HEADING_IDS.test(tag) ? "headingIds" : null;
}
