/**
 * Finds an error page that says so in its own words. No clue is enough alone: a poem may be called "Lost", a picture
 * `404.png`, and many pages are kept from search engines. Several on a page with little else are.
 */
import { type Claim, type Opening, readOpening } from "./claims.ts";
import { LOST_PHRASES, WAYS_HOME } from "./lost-words.ts";
import { notFoundGrammar as grammar } from "./not-found-words.ts";
import type { Outline } from "./outline.ts";
import type { Statement } from "./statements.ts";
import { compilePhrases, toWords } from "./words.ts";

export const findLostPhrase = compilePhrases(LOST_PHRASES);
const findWayHome = compilePhrases(WAYS_HOME);
const findOutcry = compilePhrases(
  `oops, ooops, oooops, opps, oups, ups, whoops, woops, uh oh, oh no, oh dear, oh snap, yikes, sorry, hoppla, leider, désolé,
  lo sentimos, desculpe, spiacenti, oeps, przepraszamy, извините, упс, 哎呀, 糟糕, 抱歉, 对不起, 啊哦, 申し訳, 죄송`,
);

/** The points that a page needs, by the most prose that it may then hold. */
const NEEDED = [
  { mostProse: 120, points: 3 },
  { mostProse: 700, points: 4 },
  { mostProse: 2500, points: 6 },
];
const BARE_PROSE = 30;
const LAST_LINKS = 5;
const LINE_LENGTH = 160;
/** Also as drawn, with a picture for its nought. */
const NUMBER = /^ (?:(?:error|err|http|code) )?(?:404|4 [0o] 4|4 4)(?: error)? $/;
/** In a class, an id or a picture's name. Not in `post-404`, a colour or a hash. */
const ERROR_NAME =
  /(?:error|err|page|section|title|text|img|btn|bg|body|wrap|container|content)[-_]{0,2}404(?!\d)|(?<![\w#.-])404(?:[-_.]?[a-z]{3}|\s)|not[-_]?found|four[-_]?(?:oh|o|zero)[-_]?four/i;
/** Of a page for any error. */
const VAGUE_ERROR_NAME = /error[-_]?page|page[-_]?error/i;

type Clue = [name: string, points: number];

/** What a page's title and opening say, read loosely. A sidebar's text may come first, so also from the main heading on. */
export function readLooseOpening(page: Outline, url: URL): Opening {
  const opening = readOpening(page, url, readLoosely);
  const mainAt = page.blocks.findIndex(({ level, text }) => level === 1 && weigh(text) > 0);
  const isFound = opening.claims.some((claim) => claim.place !== "title");
  return isFound || mainAt < 0
    ? opening
    : readOpening({ ...page, blocks: page.blocks.slice(mainAt) }, url, readLoosely);
}

/** The evidence, when the clues add up. */
export function weighClues(page: Outline, opening: Opening): string | null {
  const needed = NEEDED.find(({ mostProse }) => page.proseLength <= mostProse)?.points;
  if (needed === undefined || isAboutSomething(page, opening)) return null;
  const lines = opening.passage.filter(({ text }) => text.length <= LINE_LENGTH).map(({ text }) => toWords(text));
  const links = page.blocks
    .filter(({ isLink }) => isLink)
    .slice(-LAST_LINKS)
    .map(({ text }) => toWords(text));
  const telling: Clue[] = [
    ["its wording", weighWording(opening.claims, page.metas.get("og:title") ?? "")],
    ["the names in its markup", ERROR_NAME.test(page.names) ? 2 : VAGUE_ERROR_NAME.test(page.names) ? 1 : 0],
  ];
  const supporting: Clue[] = [
    ["its bareness", isBare(page, opening) ? 1 : 0],
    ["an apology", [toWords(page.title), ...lines].some(findOutcry) ? 1 : 0],
    ["a way back", [...lines, ...links].some(findWayHome) ? 1 : 0],
    ["a drawing in characters", page.blocks.some((block) => block.isDrawing) ? 1 : 0],
    ["a ban on indexing", /noindex/i.test(page.metas.get("robots") ?? "") ? 1 : 0],
  ];
  if (sum(telling) < 2 || sum([...telling, ...supporting]) < needed) return null;
  const names = [...telling, ...supporting].filter(([, points]) => points > 0).map(([name]) => name);
  return `The page holds little, and has the signs of an error page: ${names.join(", ")}.`;
}

function readLoosely(text: string): Statement | null {
  const words = toWords(text);
  const claim = NUMBER.test(words) ? "404" : (grammar.findClaim(words) ?? findLostPhrase(words));
  return claim ? { claim, hasSubject: !!grammar.findSubject(words), hasAppeal: !!grammar.findAppeal(words) } : null;
}

/** "Nothing here yet" is an empty list, a named page may quote a message, and a plain sentence may be about the number. */
function isAboutSomething(page: Outline, { claims, isNamed }: Opening): boolean {
  const sentences = claims.filter(({ place }) => place === "opening text").map(({ text }) => toWords(text));
  if (claims.some(({ text }) => /\bnothing\b.{0,20}\byet\b/i.test(text))) return true;
  if (isNamed && !grammar.findAppeal(toWords(page.title)) && sentences.length === claims.length) return true;
  return sentences.some(
    (words) => / 404 /.test(words) && words.length > 32 && !isToReader(words) && !grammar.read(words),
  );
}

/** A title alone is not enough, since an app's shell is bare too. */
function isBare(page: Outline, { claims }: Opening): boolean {
  const isShown = claims.some(({ place }) => place !== "title") || (claims.length === 0 && page.blocks.length === 0);
  return isShown && page.proseLength <= BARE_PROSE;
}

function weighWording(claims: Claim[], socialTitle: string): number {
  const inTitle = claims.filter(({ place }) => place === "title").map(({ text }) => text);
  const inBody = [...new Set(claims.filter(({ place }) => place !== "title").map(({ text }) => text))];
  // A title that a heading repeats is one voice, unless it is the bare number.
  const isRepeated = (words: string): boolean =>
    !NUMBER.test(words) && inBody.some((text) => toWords(text).includes(words));
  const titles = (inTitle.length > 0 ? inTitle : [socialTitle]).filter((text) => !isRepeated(toWords(text)));
  const [first = 0, second = 0, third = 0] = [...titles, ...inBody].map(weigh).sort((a, b) => b - a);
  // Whatever is really called 404 has that in its title too.
  const isHeadedByNumber =
    inTitle.length === 0 && claims.some(({ text, isLeading }) => isLeading && text.trim() === "404");
  // Faint phrases do not add up: a story about a journey has many.
  const further = first < 2 ? 0 : second + (third < 2 ? 0 : third);
  return first + further + (isHeadedByNumber ? 1 : 0);
}

function weigh(text: string): number {
  const words = toWords(text);
  if (NUMBER.test(words)) return 2;
  const claim = grammar.findClaim(words);
  // "Room 404", and "Page 404" after page 403.
  if (claim === "404" && !/error/i.test(text)) return findLostPhrase(words) || findOutcry(words) ? 2 : 1;
  // "404 Not Found", and then anything.
  if (claim && /^ (?:error )?404 /.test(words) && claim !== "404") return 3;
  if (!claim && !findLostPhrase(words)) return 0;
  if (grammar.findSubject(words)) return isToReader(words) ? 3 : 2;
  return isToReader(words) || grammar.read(words) ? 2 : 1;
}

function isToReader(words: string): boolean {
  return findOutcry(words) !== undefined || / (?:you|youre|youve|你|您) /.test(words);
}

function sum(clues: Clue[]): number {
  return clues.reduce((total, [, points]) => total + points, 0);
}
