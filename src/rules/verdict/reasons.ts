/** The closed catalogue of verdicts and reasons. The API, the pages, the command and the docs all read from it. */

export const VERDICTS = ["ok", "broken", "blocked", "unknown", "skipped"] as const;
export type Verdict = (typeof VERDICTS)[number];

interface Explanation {
  verdict: Verdict;
  message: string;
  advice: string;
}

const OPEN_IT = "Open it in a browser to be sure.";
const REPLACE_IT = "Link to the page's new address or an archive copy, or remove the link.";

export const REASONS = {
  ok: { verdict: "ok", message: "The link works.", advice: "Nothing to do." },
  redirected: {
    verdict: "ok",
    message: "The link works after a redirect.",
    advice: "Nothing to do. If the move is permanent, you can link to the new address.",
  },

  "not-found": { verdict: "broken", message: "The site says that there is no such page.", advice: REPLACE_IT },
  gone: { verdict: "broken", message: "The site says that the page was removed for good.", advice: REPLACE_IT },
  "bad-request": {
    verdict: "broken",
    message: "The site rejects this address.",
    advice: "Look for a typing mistake, or for a part that has expired, such as a signature.",
  },
  "server-error": {
    verdict: "broken",
    message: "The site fails with an error on this page, also when asked again.",
    advice: "Check again in a day, and replace the link if it still fails.",
  },
  "no-such-host": {
    verdict: "broken",
    message: "The host name does not exist.",
    advice: "Check its spelling. If the domain has lapsed, link to an archive copy.",
  },
  "bad-certificate": {
    verdict: "broken",
    message: "No secure connection can be made: the certificate or the handshake is at fault.",
    advice: "Tell the site's owner. If only an intermediate certificate is missing, some browsers still get in.",
  },
  "redirect-loop": {
    verdict: "broken",
    message: "The redirects never arrive at a page.",
    advice: "Find the page's present address and link to that.",
  },
  "redirected-to-home": {
    verdict: "broken",
    message: "The site sends readers to its home page instead of this page.",
    advice: REPLACE_IT,
  },
  "error-page": { verdict: "broken", message: "The site shows its error page instead.", advice: REPLACE_IT },
  parked: {
    verdict: "broken",
    message: "The domain is parked or for sale.",
    advice: "Link to an archive copy or remove the link: the next owner can put anything there.",
  },
  "missing-fragment": {
    verdict: "broken",
    message: "The page exists, but not the section named after the #.",
    advice: "Link to the section's present name, or drop the part from the # on.",
  },
  "invalid-url": {
    verdict: "broken",
    message: "This is not an address that a browser can open.",
    advice: "Correct the address.",
  },

  "bot-wall": { verdict: "blocked", message: "The site admits browsers only.", advice: OPEN_IT },
  login: {
    verdict: "blocked",
    message: "The site asks for a login or a payment.",
    advice: "Keep it if your readers have access.",
  },
  forbidden: { verdict: "blocked", message: "The site refuses our request.", advice: OPEN_IT },
  "rate-limited": { verdict: "blocked", message: "The site asks us to come back later.", advice: "Check again later." },
  "needs-cookies": {
    verdict: "blocked",
    message: "The site redirects in a circle unless cookies are kept, and we keep none.",
    advice: OPEN_IT,
  },
  consent: {
    verdict: "blocked",
    message: "The site shows a consent form before the page, and we fill in none.",
    advice: OPEN_IT,
  },
  "needs-script": {
    verdict: "blocked",
    message: "Only a script can tell whether the page exists, and we run none.",
    advice: OPEN_IT,
  },
  "set-aside": {
    verdict: "blocked",
    message: "The site has turned away all our recent requests, so we ask it only once a month.",
    advice: OPEN_IT,
  },

  timeout: {
    verdict: "unknown",
    message: "The site did not answer in time.",
    advice: "Check again later. It may be down, or a firewall may ignore us.",
  },
  unavailable: {
    verdict: "unknown",
    message: "The site could not be reached, or says that it is down for now.",
    advice: "Check again later.",
  },
  "checker-error": {
    verdict: "unknown",
    message: "A fault on our side kept us from checking this link.",
    advice: "Check again. This says nothing about the link.",
  },

  "do-not-crawl": { verdict: "skipped", message: "The site's owner asked us not to visit.", advice: OPEN_IT },
  "private-address": {
    verdict: "skipped",
    message: "The address is private or internal, and we never request those.",
    advice: "Readers outside that network cannot open it. Replace it if the page is public.",
  },
  robots: {
    verdict: "skipped",
    message: "The site's robots.txt keeps crawlers from this page.",
    advice: "Allow Doorknock in robots.txt to have it checked.",
  },
  unsupported: { verdict: "skipped", message: "We do not check this kind of address.", advice: "Check it by hand." },
  "over-limit": {
    verdict: "skipped",
    message: "One of our limits kept us from requesting it.",
    advice: "Check it by hand, or see which limit applies.",
  },
  excluded: { verdict: "skipped", message: "It matches one of your exclude patterns.", advice: "Nothing to do." },
} as const satisfies Record<string, Explanation>;

export type Reason = keyof typeof REASONS;

/** A reason, with a sentence on how we know when the reason alone does not say. */
export interface Finding {
  reason: Reason;
  evidence?: string;
  /** For a missing fragment: the nearest that the page has, from its `#` on. */
  nearestFragment?: string;
}
