import { type Claim, describeClaim, isAuthored, isTopicOf, type Opening, readOpening } from "./claims.ts";
import { BORROWED_NOT_FOUND_WORDS, NOT_FOUND_WORDS } from "./not-found-words.ts";
import type { Outline } from "./outline.ts";
import { compileGrammar, splitTitle } from "./statements.ts";
import { compilePhrases, toWords } from "./words.ts";

const grammar = compileGrammar(NOT_FOUND_WORDS, BORROWED_NOT_FOUND_WORDS);

/** Classes that a system puts on the body of its "not found" page, and never derives from a page's name. */
const BODY_CLASSES = {
  error404: "WordPress",
  "template-404": "Shopify",
  "cms-noroute-index": "Magento",
  "cms-index-noroute": "Magento",
};
const STATUS_METAS = ["prerender-status-code", "render:status_code"];
const MARKS = new RegExp([...Object.keys(BODY_CLASSES), ...STATUS_METAS].join("|"), "i");

/** How much prose a page may hold and still be an error page. The clearer the sign, the more. */
const MOST_PROSE = { bare: 60, short: 700, confirmed: 4000 };

const PATH_OR_ADDRESS = /(?<=^|\s)["'“]?(?:https?:)?\/\S*/g;
const EXPLAINS_OR_SELLS =
  /\b(?:status codes?|response code|indicates|means|occurs|RFC ?\d|add to (?:cart|bag|basket)|in stock)\b|[$€£¥]\s?\d|\d\s?€/i;
const SEARCH_PARAMETERS = ["q", "s", "query", "search", "keyword", "keywords"];
const findSearchWord = compilePhrases(
  "search, tag, tagged, suche, recherche, búsqueda, pesquisa, ricerca, zoeken, поиск, 検索, 搜索, 검색",
);

/** The cheap test: false means that `findErrorSign` would find nothing in a page of some length. */
export function mayBeErrorPage(html: string, labels: string): boolean {
  return grammar.findClaim(toWords(labels)) !== undefined || MARKS.test(html);
}

/** The evidence that a page stands in for a missing one, or null. */
export function findErrorSign(page: Outline, url: URL): string | null {
  if (page.proseLength > MOST_PROSE.confirmed) return null;
  const mark = findMark(page);
  if (mark) return mark;

  const opening = readOpening(page, (text) => grammar.read(toWords(text.replace(PATH_OR_ADDRESS, " "))));
  const { claims } = opening;
  if (claims.length === 0 || hasAnotherPurpose(page, url, opening)) return null;
  const claim = claims.find((each) => page.proseLength <= allowedProse(each, opening));
  return claim ? describeClaim(claim, "the page is missing") : null;
}

function findMark(page: Outline): string | null {
  const theme = Object.entries(BODY_CLASSES).find(([name]) => page.bodyClasses.includes(name));
  if (theme) return `The body has the class "${theme[0]}", which ${theme[1]} gives to a missing page.`;
  const meta = STATUS_METAS.find((name) => /^(?:404|410)$/.test(page.metas.get(name) ?? ""));
  return meta ? `The "${meta}" meta tag says that the page is missing.` : null;
}

function allowedProse(claim: Claim, { claims, passage }: Opening): number {
  const isLabel = claim.place !== "opening text";
  const isConfirmed = claims.some((other) => other.place !== "title" && other.hasSubject && other.hasAppeal);
  if (isConfirmed) return isLabel ? MOST_PROSE.confirmed : MOST_PROSE.short;
  if (claim.hasSubject && claim.isLeading) return MOST_PROSE.short;

  // "404" or "Not found" may name a band, a room or a poem, so the words around it must agree.
  const isSupported =
    claims.some((other) => other.hasSubject && other.text !== claim.text) ||
    passage.some((block) => speaksToLostReader(block.text, claim));
  if (isSupported && (isLabel || claim.hasSubject || claim.claim === "404")) return MOST_PROSE.short;
  if (claim.claim === "404" && !/\p{L}/u.test(claim.text)) return claim.isLeading ? MOST_PROSE.bare / 4 : -1;
  return claim.isLeading || passage.every((block) => block.level === 0) ? MOST_PROSE.bare : -1;
}

function speaksToLostReader(text: string, claim: Claim): boolean {
  const words = toWords(text.slice(0, MOST_PROSE.short));
  if (grammar.findAppeal(words)) return true;
  return text !== claim.text && grammar.findSubject(words) !== undefined && grammar.findClaim(words) !== undefined;
}

function hasAnotherPurpose(page: Outline, url: URL, opening: Opening): boolean {
  const { claims, passage } = opening;
  const isInTitle = claims.some((claim) => claim.place === "title");
  const isApology = claims.some((claim) => claim.place === "opening text" && claim.hasSubject && claim.hasAppeal);
  return (
    (page.isAppShell && !isInTitle) ||
    isSearch(page, url) ||
    isAuthored(page, opening) ||
    isLongerHeadline(page, claims) ||
    (!isApology && claims.some((claim) => isTopicOf(url, claim))) ||
    (!isApology && passage.some((block) => EXPLAINS_OR_SELLS.test(block.text)))
  );
}

function isSearch(page: Outline, url: URL): boolean {
  if (SEARCH_PARAMETERS.some((name) => url.searchParams.has(name))) return true;
  const heading = page.blocks.find((block) => block.level === 1)?.text ?? "";
  return findSearchWord(toWords(`${splitTitle(page.title).slice(0, 2).join(" ")} ${heading}`)) !== undefined;
}

/** "Solved: Page not found" splits like a site's name and a claim, until a heading repeats it whole. */
function isLongerHeadline(page: Outline, claims: Claim[]): boolean {
  if (claims.some((claim) => claim.place === "main heading" && claim.hasAppeal)) return false;
  return page.blocks.some(({ level, text }) => {
    if (level !== 1 || !page.title.includes(text)) return false;
    const words = toWords(text);
    return grammar.findClaim(words) !== undefined && grammar.read(words) === null;
  });
}
