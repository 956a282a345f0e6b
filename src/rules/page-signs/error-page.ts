import { isHome } from "../verdict/redirects.ts";
import {
  type Claim,
  describeClaim,
  isAuthored,
  isPartOfHeadline,
  isSiteName,
  isTopicOf,
  type Opening,
  readOpening,
} from "./claims.ts";
import { findLostPhrase, readLooseOpening, weighClues } from "./clues.ts";
import { findMark, isErrorPath, mayHaveMark } from "./marks.ts";
import { notFoundGrammar as grammar } from "./not-found-words.ts";
import type { Outline } from "./outline.ts";
import { type Statement, splitTitle } from "./statements.ts";
import { compilePhrases, toWords } from "./words.ts";

/** How much prose a page may hold and still be an error page. The clearer the sign, the more. */
const MOST_PROSE = { number: 15, bare: 60, notice: 300, short: 700, apologetic: 2000, confirmed: 4000 };

/** An error page speaks in short lines. A longer paragraph that uses the same words is about one. */
const LINE_LENGTH = 130;

const PATH_OR_ADDRESS = /(?<=^|\s)["'“]?(?:https?:)?\/\S*/g;
const EXPLAINS_OR_SELLS =
  /\b(?:status codes?|response code|HTTP response|is an? \w+ (?:response|code|error)|indicates|means|occurs|often|usually|typically|RFC ?\d|add to (?:cart|bag|basket)|in stock)\b|[$€£¥]\s?\d|\d\s?(?:€|EUR|USD|GBP)/i;
const DISCUSSION =
  /\b(?:forums?|threads?|topics?|viewtopic|showthread|questions|issues|discussions|community|stack ?overflow)\b/i;
const SEARCH_PARAMETERS = ["q", "s", "query", "search", "keyword", "keywords"];
const findAdvice = compilePhrases(
  "try the search, try searching, try a search, search box, check the url, check the address, front page",
);
/** What a working page can lose while the rest of it stands. */
const findPartOfPage = compilePhrases(
  "video, content, inhalt, contenu, contenido, conteúdo, contenuto, product, produkt, produit, producto, produto, prodotto, товар",
);
/** Why a page that exists may be "not available". */
const PASSING_CAUSE = /\b(?:maintenance|(?:log|sign)[ -]?in to|try again (?:later|in|soon))\b/i;
const findSearchWord = compilePhrases(
  "search, tag, tagged, suche, recherche, búsqueda, pesquisa, ricerca, zoeken, поиск, 検索, 搜索, 검색",
);

/** The cheap test: false means that `findErrorSign` would find nothing in a page of some length. */
export function mayBeErrorPage(html: string, labels: string): boolean {
  return (grammar.findClaim(labels) ?? findLostPhrase(labels)) !== undefined || mayHaveMark(html);
}

/** The evidence that a page stands in for a missing one, or null. */
export function findErrorSign(page: Outline, url: URL): string | null {
  if (page.proseLength > MOST_PROSE.confirmed) return null;
  return findMark(page, url) ?? findStatement(page, url) ?? findClues(page, url);
}

function findStatement(page: Outline, url: URL): string | null {
  const opening = readOpening(page, url, readStatement);
  const { claims } = opening;
  if (claims.length === 0 || hasAnotherPurpose(page, url, opening)) return null;
  const claim = claims.find((each) => page.proseLength <= allowedProse(each, opening));
  return claim ? describeClaim(claim, "the page is missing") : null;
}

function readStatement(text: string): Statement | null {
  const statement = grammar.read(toWords(text.replace(PATH_OR_ADDRESS, " ")));
  // "Page 404" is the one after page 403, and "404 page" is a topic.
  return statement?.claim === "404" && statement.hasSubject && !/error/i.test(text) ? null : statement;
}

function findClues(page: Outline, url: URL): string | null {
  // The reference page of `NotFoundError`, or the 404th picture of an album.
  if (/404|not[-_]?found|error/i.test(url.href) && !isErrorPath(url.pathname)) return null;
  const opening = readLooseOpening(page, url);
  if (hasAnotherPurpose(page, url, opening) || opening.passage.some((block) => PASSING_CAUSE.test(block.text)))
    return null;
  return weighClues(page, opening);
}

/** The most prose that a page can hold for this claim to be believed: -1 if it never is. */
function allowedProse(claim: Claim, { claims, passage, isNamed }: Opening): number {
  const isLabel = claim.place !== "opening text";
  if (isNamed && claim.place !== "title" && findPartOfPage(toWords(claim.text))) return -1;
  if (claim.claim.endsWith("available") && passage.some((block) => PASSING_CAUSE.test(block.text))) return -1;
  if (hasApology(claims)) return isLabel ? MOST_PROSE.confirmed : MOST_PROSE.short;
  if (isNamed && !isLabel) return -1;

  const lines = passage.map((block) => block.text).filter((text) => text !== claim.text);
  const isSupported =
    lines.some(speaksToLostReader) || claims.some((other) => other.hasSubject && other.text !== claim.text);
  if (claim.hasSubject) {
    if (claim.isLeading) return lines.slice(0, 2).some(speaksToLostReader) ? MOST_PROSE.apologetic : MOST_PROSE.short;
    if (isSupported) return MOST_PROSE.short;
    return claim.place === "main heading" ? MOST_PROSE.notice : isLabel ? -1 : MOST_PROSE.bare;
  }

  // "404" or "Not found" may name a band, a room or a poem, so the words around it must agree, or be very few.
  if (claim.place === "title" && !claim.isLeading) return isSupported ? MOST_PROSE.notice : -1;
  if (isSupported) return MOST_PROSE.short;
  if (isNamed) return -1;
  return claim.claim === "404" ? MOST_PROSE.number : MOST_PROSE.bare;
}

/** A whole sentence such as "Sorry, the page you asked for does not exist", which no headline explains away. */
function hasApology(claims: Claim[]): boolean {
  return claims.some((claim) => claim.place === "opening text" && claim.hasSubject && claim.hasAppeal);
}

function speaksToLostReader(text: string): boolean {
  if (text.length > LINE_LENGTH || /["“«「]/.test(text)) return false;
  const words = toWords(text);
  const claim = grammar.findClaim(words);
  if (grammar.findAppeal(words) || findAdvice(words)) return true;
  return !!claim && claim !== "404" && !!grammar.findSubject(words);
}

function hasAnotherPurpose(page: Outline, url: URL, opening: Opening): boolean {
  const { claims, passage } = opening;
  if (isUnusedView(page, url, opening) || isSearch(page, url, claims) || isAuthored(page, opening)) return true;
  if (isEmptyHomePage(url, claims)) return true;
  if (hasApology(claims)) return false;
  if (passage.some((block) => /\bprice\b/.test(block.markup))) return true;
  return (
    isPartOfHeadline(page, opening) ||
    claims.some((claim) => isTopicOf(url, claim)) ||
    passage.some((block) => EXPLAINS_OR_SELLS.test(block.text)) ||
    (DISCUSSION.test(`${url.hostname}${url.pathname} ${page.title}`) &&
      passage.some((block) => block.proseLength > 0 && !speaksToLostReader(block.text)))
  );
}

/** An app ships its "not found" view with every page, and hides it by a script or style sheet that we don't load. */
function isUnusedView(page: Outline, url: URL, { claims, passage: [start] }: Opening): boolean {
  if (claims.some((claim) => claim.place === "title")) return false;
  if (page.isAppShell) return true;
  const first = page.blocks.find((block) => block.level === start?.level && !isSiteName(block, url));
  if (!first || first === start || first.level === 0 || start?.isInBanner) return false;
  // A heading with nothing under it names the site or a widget, unless each stands in a part of its own.
  const hasText = (page.blocks[page.blocks.indexOf(first) + 1]?.proseLength ?? 0) > 0;
  const isView = hasText || (first.level === 1 && /<section>|\b(?:view|route|screen)\b/.test(start?.markup ?? ""));
  return isView && !page.title.includes(first.text) && !speaksToLostReader(first.text);
}

/** A blog without posts says that it found nothing. */
function isEmptyHomePage(url: URL, claims: Claim[]): boolean {
  return isHome(url) && claims.length > 0 && claims.every(({ claim }) => claim.startsWith("nothing"));
}

function isSearch(page: Outline, url: URL, claims: Claim[]): boolean {
  const queries = SEARCH_PARAMETERS.flatMap((name) => url.searchParams.getAll(name));
  if (queries.some((query) => grammar.findClaim(toWords(query)))) return true;
  if (queries.length > 0 && !claims.some((claim) => claim.hasSubject)) return true;
  const heading = page.blocks.find((block) => block.level === 1 && !isSiteName(block, url))?.text ?? "";
  return findSearchWord(toWords(`${splitTitle(page.title)[0] ?? ""} ${heading}`)) !== undefined;
}
