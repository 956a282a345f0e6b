import {
  type Claim,
  describeClaim,
  isAuthored,
  isPartOfHeadline,
  isTopicOf,
  type Opening,
  readOpening,
} from "./claims.ts";
import { A_DOMAIN_NAME, FOR_SALE_WORDS } from "./for-sale-words.ts";
import type { Outline } from "./outline.ts";
import { compileGrammar, type Statement } from "./statements.ts";
import { toWords } from "./words.ts";

const grammar = compileGrammar(FOR_SALE_WORDS, A_DOMAIN_NAME);

/** How much prose a page may hold and still be a lander. One that names its own domain may run to a sales pitch. */
const MOST_PROSE = { notice: 400, lander: 1200, named: 6000 };

/** Scripts and frames that draw a parking page. `mostProse` is 0 where a live site could use the same code. */
const LANDERS = [
  { service: "GoDaddy", code: /location(?:\.href)?\s?=\s?["']\/lander["'?]/, mostProse: 0 },
  { service: "GoDaddy", code: /wsimg\.com\/parking-lander\//, mostProse: MOST_PROSE.notice },
  { service: "Sedo", code: /\/\/(?:\w+\.)?sedoparking\.com\//, mostProse: MOST_PROSE.lander },
  { service: "ParkingCrew", code: /\/\/(?:\w+\.)?parkingcrew\.net\//, mostProse: MOST_PROSE.lander },
  { service: "Bodis", code: /window\.park\s?=\s?["']ey/, mostProse: MOST_PROSE.notice },
  { service: "ParkLogic", code: /\/\/\w+\.parklogic\.com\b/, mostProse: MOST_PROSE.notice },
  { service: "an ad-blocker key", code: /^ [\w :-]{0,200}data-adblockkey/, mostProse: MOST_PROSE.notice },
  { service: "AdSense for Domains", code: /\/adsense\/domains\/caf\.js/, mostProse: MOST_PROSE.lander },
];

const DOMAIN_NAME = /(?<![\w.-])(?:[a-z\d-]{1,63}\.){1,4}[a-z]{2,24}(?![\w-])/gi;

/** The cheap test: false means that `findParkedSign` would find nothing in a page of some length. */
export function mayBeParked(labels: string): boolean {
  return grammar.findClaim(labels) !== undefined;
}

/** The evidence that a page stands on a parked, lapsed or for-sale domain, or null. */
export function findParkedSign(page: Outline, url: URL): string | null {
  const lander = LANDERS.find(({ code, mostProse }) => page.proseLength <= mostProse && code.test(page.code));
  if (lander) return `The page holds little but a parking service's code (${lander.service}).`;

  const opening = readOpening(page, url, readOffer);
  if (isAuthored(page, opening) || isPartOfHeadline(page, opening)) return null;
  const claim = opening.claims.find((each) => page.proseLength <= allowedProse(each, url, opening));
  return claim ? describeClaim(claim, "the domain is parked or for sale") : null;
}

/** Anything can be for sale, so a statement counts only when it is made of a domain. */
function readOffer(text: string): Statement | null {
  const statement = grammar.read(toWords(text.replace(DOMAIN_NAME, ` ${A_DOMAIN_NAME} `)));
  return statement?.hasSubject ? statement : null;
}

function allowedProse(claim: Claim, url: URL, { passage }: Opening): number {
  const name = claim.text
    .match(DOMAIN_NAME)?.[0]
    .toLowerCase()
    .replace(/^www\./, "");
  if (name && `.${url.hostname}`.endsWith(`.${name}`)) return claim.isLeading ? MOST_PROSE.named : MOST_PROSE.lander;
  // A marketplace, to which the domain redirected, has the name in its address.
  if (name && claim.isLeading && url.href.toLowerCase().includes(name)) return MOST_PROSE.named;
  if (isTopicOf(url, claim)) return -1;
  const isOfThisDomain = grammar.findSubject(toWords(claim.text.replace(DOMAIN_NAME, " "))) !== undefined;
  if (isOfThisDomain) return claim.isLeading ? MOST_PROSE.lander : MOST_PROSE.notice;
  // Some other domain is for sale. That is news, unless the page takes offers.
  return passage.some((block) => grammar.findAppeal(toWords(block.text))) ? MOST_PROSE.notice : -1;
}
