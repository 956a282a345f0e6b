import { showsLessThan } from "../page-signs/skim.ts";

/** What a wall is recognised by. `bodyStart` is empty when the body was not read. */
export interface WallReply {
  status: number;
  headers: Headers;
  bodyStart: string;
}

/** One way a wall shows itself. Every condition that a row gives must hold. */
interface Wall {
  name: string;
  statuses?: number[];
  header?: [name: string, value: RegExp];
  /** Match markup, not bare words: a page that writes about a wall has its `<` escaped. */
  body?: RegExp;
  /** For a sign that may come with a 200: the page must show little text. */
  isBare?: true;
}

const BARE_PAGE_LENGTH = 1200;
const ANY = /^/;
const REFUSALS = [401, 403, 405, 406, 429, 503];
/** What some sites answer a program with, and what would otherwise pass for a bad address or a fault. */
const FALSE_FAULTS = [400, 500, 503];
/** Whole titles that walls of many makes give their page. */
const CHALLENGE_TITLES = [
  "just a moment",
  "one moment, please",
  "checking your browser(?: before accessing[^<]{0,100})?",
  "making sure you[^<]{1,6}re not a bot",
  "(?:please )?verify(?:ing)? (?:that )?you are (?:a )?human",
  "are you a (?:robot|human)",
  "robot or human",
  "(?:robot|bot|human|browser) (?:check|verification)",
  "pardon our interruption",
  "vercel security checkpoint",
];

const WALLS: Wall[] = [
  { name: "Cloudflare", header: ["cf-mitigated", /challenge/i] },
  { name: "Cloudflare", statuses: REFUSALS, body: /window\._cf_chl_opt|cf-browser-verification|name="jschl[_-]/ },
  { name: "Cloudflare", statuses: REFUSALS, body: /<title>Attention Required! \| Cloudflare</ },
  // The 10xx codes that mean a firewall rule. The others, such as 1000 and 1014, are faults that readers meet too.
  { name: "Cloudflare", statuses: [403], body: /(?:^error code: |cf-error-code">|errorCode: )10(?:0[5-9]|1[02]|20)\b/ },
  { name: "Cloudflare", body: /<script[^<>]{0,200}>[^<]{0,40}window\._cf_chl_opt\s?=/, isBare: true },
  { name: "AWS WAF", header: ["x-amzn-waf-action", /challenge|captcha/i] },
  { name: "AWS WAF", body: /<script[^<>]{0,200}>[^<]{0,200}window\.gokuProps\s?=/, isBare: true },
  { name: "Vercel", header: ["x-vercel-mitigated", ANY], statuses: [403, 429] },
  { name: "DataDome", header: ["x-dd-b", ANY], statuses: REFUSALS },
  { name: "DataDome", body: /captcha-delivery\.com/, statuses: REFUSALS },
  { name: "Akamai", statuses: [403], body: /errors(?:\.|&#46;)edgesuite(?:\.|&#46;)net/ },
  { name: "Akamai", header: ["server", /^AkamaiGHost/i], statuses: [403] },
  { name: "Imperva", body: /<iframe [^<>]{0,200}src=["']?\/_Incapsula_Resource/, isBare: true },
  // Imperva adds this script to ordinary pages too, so only an otherwise empty body counts.
  {
    name: "Imperva",
    body: /<script src="\/_Incapsula_Resource[^<>]{0,300}>\s*<\/script>\s*(?:<\/head>\s*)?<body>\s*<\/body>/,
  },
  { name: "Imperva", statuses: REFUSALS, body: /Incapsula incident ID/ },
  { name: "Anubis", body: /<script [^<>]{0,200}\bid=["']?anubis_challenge\b/ },
  {
    name: "go-away",
    body: /<(?:script|link|meta) [^<>]{0,200}(?:\/go-away\/cmd\/go-away\/|__goaway_challenge)/,
    isBare: true,
  },
  { name: "Sucuri", header: ["x-sucuri-block", ANY], statuses: REFUSALS },
  { name: "Sucuri", body: /<title>Sucuri WebSite Firewall - Access Denied</i, isBare: true },
  { name: "Sucuri", body: /<script>[^<]{0,200}sucuri_cloudproxy_js/, isBare: true },
  { name: "HUMAN", statuses: REFUSALS, body: /px-captcha|captcha\.px-cdn\.net/ },
  { name: "HUMAN", body: /<title>Access to this page has been denied\.?</, isBare: true },
  { name: "Kasada", header: ["x-kpsdk-ct", ANY], statuses: [403, 429] },
  { name: "DDoS-Guard", body: /<(?:script|link) [^<>]{0,200}\/ddos-guard\/(?:js-challenge|ddg-captcha)/, isBare: true },
  { name: "DDoS-Guard", statuses: REFUSALS, body: /<title>DDoS-Guard</i },
  { name: "SiteGround", header: ["sg-captcha", /challenge/i] },
  { name: "SiteGround", body: /<meta [^<>]{0,200}\/\.well-known\/sgcaptcha\//, isBare: true },
  { name: "F5", body: /<title>Request Rejected<\/title>[\s\S]{0,500}support ID/i, isBare: true },
  {
    name: "Fastly",
    body: /^(?=[\s\S]{0,4000}?<title>Client Challenge<)[\s\S]*?\/_fs-ch-/,
    isBare: true,
  },
  { name: "Google", statuses: REFUSALS, body: /Our systems have detected unusual traffic/ },
  { name: "Google", header: ["location", /^https?:\/\/(?:www|ipv[46])\.google\.[a-z.]{2,6}\/sorry\//] },
  { name: "LinkedIn", statuses: [999] },
  // Amazon's true 404 carries this note too.
  { name: "Amazon", statuses: FALSE_FAULTS, body: /<!--\s*To discuss automated access to Amazon data/ },
  { name: "Amazon", body: /<form [^<>]{0,200}\/errors\/validateCaptcha/, isBare: true },
  { name: "Facebook", header: ["x-fb-debug", ANY], statuses: [400] },
  { name: "Wordfence", statuses: REFUSALS, body: /<title>Your access to this site has been limited/ },
  { name: "Radware", header: ["location", /^https?:\/\/validate\.perfdrive\.com\//] },
  { name: "Radware", body: /<title>(?:Radware Bot Manager|ShieldSquare) Captcha</, isBare: true },
  {
    name: "a browser check",
    statuses: FALSE_FAULTS,
    body: /<(?:title|h[12])\b[^<>]{0,200}>[^<]{0,40}(?:unsupported browser|browser (?:is )?(?:not|no longer) supported)/i,
  },
  {
    name: "a browser check",
    body: new RegExp(`<title>\\s*(?:${CHALLENGE_TITLES.join("|")})[\\s.…!?]*<`, "i"),
    isBare: true,
  },
];

/** The name of the bot wall that sent this reply in place of the page, or null. */
export function findWall(reply: WallReply): string | null {
  // Most pages are not bare, which spares them the search for most signs.
  const isBare = showsLessThan(reply.bodyStart, BARE_PAGE_LENGTH);
  return WALLS.find((wall) => (isBare || !wall.isBare) && matches(wall, reply))?.name ?? null;
}

function matches(wall: Wall, { status, headers, bodyStart }: WallReply): boolean {
  if (wall.statuses && !wall.statuses.includes(status)) return false;
  if (wall.header) {
    const value = headers.get(wall.header[0]);
    if (value === null || !wall.header[1].test(value)) return false;
  }
  return !wall.body || wall.body.test(bodyStart);
}
