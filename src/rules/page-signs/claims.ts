import { type Block, type Outline, sumProse } from "./outline.ts";
import { type Statement, splitSentences, splitTitle } from "./statements.ts";
import { toWords } from "./words.ts";

/** A statement that a page makes about itself, where a reader would see it first. */
export interface Claim extends Statement {
  place: "title" | "main heading" | "opening text";
  text: string;
  /** False where something else names the page, as over a subheading. */
  isLeading: boolean;
}

export interface Opening {
  claims: Claim[];
  /** The first heading that makes a claim, or else the first of all, and what stands under it. */
  passage: Block[];
  /** The title and a heading agree on a name for the page, and it makes no claim. */
  isNamed: boolean;
}

/** A banner or a tagline may come before the content. */
const LEAD_IN_LENGTH = 300;
const LONGEST_STATEMENT = 200;
const PASSAGE_BLOCKS = 8;
/** On a page with a name of its own, these hold an example of a message. */
const QUOTING_MARKUP = /<(?:blockquote|q|li|code|samp)>/;

/** Finds what a page's title, first headings and first sentences state. */
export function readOpening(page: Outline, url: URL, read: (text: string) => Statement | null): Opening {
  const claims: Claim[] = [];
  function note(text: string, place: Claim["place"], isLeading: boolean): void {
    const statement = text.length <= LONGEST_STATEMENT ? read(text) : null;
    if (statement) claims.push({ ...statement, place, text, isLeading });
  }

  const lead = findLead(page.blocks);
  const headings = lead.filter((block) => block.level > 0 && !isSiteName(block, url));
  const titleParts = splitTitle(page.title);
  // A heading that the title repeats is the page's own name. In "About | Page Not Found" the rest is the site's.
  const name = headings.find((heading) => toWords(heading.text) === toWords(titleParts[0] ?? ""));
  titleParts.forEach((part, index) => {
    for (const sentence of splitSentences(part)) note(sentence, "title", index === 0 || !name);
  });

  let start: Block | undefined;
  for (const block of lead) {
    const before = claims.length;
    const isUnderName = name !== undefined && name.level < block.level;
    const isSection = isUnderName && page.blocks.some((other) => other !== block && other.level === block.level);
    const isQuoted = name !== undefined && QUOTING_MARKUP.test(block.markup);
    if (isSection || isQuoted || (block.isLink && block.level > 1)) continue;
    const isLeading = block.level > 0 && !isUnderName;
    for (const sentence of splitSentences(block.text).slice(0, 3)) {
      note(sentence, block.level > 0 ? "main heading" : "opening text", isLeading);
    }
    if (claims.length > before) start ??= block;
  }
  const passage = findPassage(page.blocks, start ?? headings[0] ?? lead[0]);
  return { claims, passage, isNamed: name !== undefined && name !== start };
}

export function isSiteName({ text, isLink, isInBanner }: Block, url: URL): boolean {
  return isLink || isInBanner || url.hostname.split(".").includes(toWords(text).replaceAll(" ", ""));
}

function findLead(blocks: Block[]): Block[] {
  const lead: Block[] = [];
  const hasMain = blocks.some((block) => block.isInMain);
  for (const block of blocks) {
    const isContent = block.level > 0 || (block.proseLength > 1 && (block.isInMain || !hasMain));
    if (isContent) lead.push(block);
    const leadIn = sumProse(lead.filter((each) => !each.isInBanner));
    if (leadIn > LEAD_IN_LENGTH || lead.length > 2 * PASSAGE_BLOCKS) break;
  }
  return lead;
}

/** Ends where a list of suggestions would begin, since their dates and prices are not the page's own. */
function findPassage(blocks: Block[], start: Block | undefined): Block[] {
  if (!start) return [];
  const passage = blocks.slice(blocks.indexOf(start)).slice(0, PASSAGE_BLOCKS);
  const end = passage.findIndex(
    (block, index) => index > 1 && block.level > 0 && sumProse(passage.slice(0, index)) > 0,
  );
  return end < 0 ? passage : passage.slice(0, end);
}

/** With less text than this, a `<pre>` is an ornament. */
const CODE_SAMPLE_PROSE = 600;
const POST_MARKUP = /<time>|\b(?:byline|author|username|comments?|post-?meta|posted-on)\b/i;
const POST_DATA = /"@type"\s*:\s*"(?:QAPage|DiscussionForumPosting|BlogPosting|NewsArticle|TechArticle)"/;
const QUESTION_MARKUP =
  /\b(?:question|answers?|reply|replies|postbody)\b|schema\.org\/(?:QAPage|Question|DiscussionForumPosting)/i;
const AUTHORED_TEXT =
  /\b(?:[Pp]osted|[Aa]sked|[Pp]ublished|[Ww]ritten) (?:by|on|in|\d)|^[Bb]y \p{Lu}|\b(?:I(?: am|.m)? (?:get|getting|got|keep|see|tried)|(?:do|can) I|[Aa]ny ideas?|[Aa]nyone|[Pp]lease help)\b/u;

/** Whether somebody wrote the opening as a post or a question, which may have any words for its title. */
export function isAuthored(page: Outline, { passage }: Opening): boolean {
  if (passage.some((block) => block.proseLength > 0 && AUTHORED_TEXT.test(block.text))) return true;
  if (passage.some((block) => QUESTION_MARKUP.test(block.markup))) return true;
  // Blog themes give their error page the date and byline of a post.
  if (page.proseLength <= LEAD_IN_LENGTH && /^\W*404\b/.test(page.title)) return false;
  const hasCode = page.proseLength > CODE_SAMPLE_PROSE && passage.some((block) => block.markup.includes("<pre>"));
  const isPost = page.metas.has("article:published_time") || POST_DATA.test(page.code);
  return hasCode || isPost || passage.some((block) => POST_MARKUP.test(block.markup));
}

/** Whether the address names the claim as its topic, as /blog/page-not-found does and /en/404.html does not. */
export function isTopicOf(url: URL, claim: Claim): boolean {
  const folders = url.pathname.split("/").filter(Boolean).slice(0, -1);
  const isErrorFolder = folders.every((folder) =>
    /^(?:[a-z]{2}(?:[-_][a-z]{2})?|errors?|pages?|static)$/i.test(folder),
  );
  if (isErrorFolder || (claim.hasSubject && /\/404\.\w+$/.test(url.pathname))) return false;
  const words = toWords(claim.text);
  const path = toWords(url.pathname);
  return path.includes(words) || (words.includes(" 404 ") && path.includes(" 404 "));
}

/** "Solved: Page not found" splits like a site's name and a claim, until a heading repeats it whole. */
export function isPartOfHeadline(page: Outline, { claims }: Opening): boolean {
  if (claims.some((claim) => claim.place !== "title")) return false;
  return page.blocks.some(({ level, text }) => level === 1 && claims.some((claim) => text.includes(claim.text.trim())));
}

export function describeClaim({ place, claim }: Claim, meaning: string): string {
  return `The ${place} says that ${meaning} ("${claim}").`;
}
