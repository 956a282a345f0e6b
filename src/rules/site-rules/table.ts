import type { Finding } from "../verdict/reasons.ts";

/** One way of its own that a site has. A row gives `address` and one of the other fields. */
export interface SiteRule {
  /** Matched against an address without its scheme, `www.` and fragment: `youtu.be/abc?t=1`. */
  address: RegExp;
  /** The address is not requested, and this is its result. */
  unasked?: Finding;
  /** The site's documented API is asked in place of the page. `url` may hold `$1` for a group of `address`. */
  lookUp?: { url: string; byStatus: Record<number, Finding> };
  /** A redirect to `end` is how the site says that the page is gone. */
  lost?: { end: RegExp; evidence: string };
  /** A script draws the text, so no fragment is judged: ever, or unless the page holds a user's headings. */
  drawsHeadings?: "always" | "at-times";
  /** An error reply that a reader never sees. Every condition must hold. */
  falseError?: { status: number; server?: RegExp; body: RegExp[]; finding: Finding };
}

const ANY_ADDRESS = /^/;
const VIDEO_IS_GONE: Finding = { reason: "not-found", evidence: "YouTube knows no such video." };
const APP_TAKES_OVER: Finding = {
  reason: "needs-script",
  evidence: "The site's 404 page starts an app, which may well know this address.",
};

export const SITE_RULES: SiteRule[] = [
  // YouTube answers 200 for a deleted video. Its oEmbed does not.
  {
    address:
      /^(?:youtu\.be\/|(?:(?:m|music)\.)?youtube(?:-nocookie)?\.com\/(?:watch\/?\?(?:[^&]*&)*?v=|(?:embed|shorts|live|watch|v|e)\/(?!videoseries|live_stream)))([\w-]{1,11})/,
    lookUp: {
      url: "https://www.youtube.com/oembed?format=json&url=https%3A%2F%2Fwww.youtube.com%2Fwatch%3Fv%3D$1",
      byStatus: {
        200: { reason: "ok" },
        400: VIDEO_IS_GONE,
        401: { reason: "ok", evidence: "The video exists, but may not be embedded." },
        403: { reason: "login", evidence: "The video is private." },
        404: VIDEO_IS_GONE,
      },
    },
  },

  {
    address: /^[^/]+\/cdn-cgi\/l\/email-protection\b/,
    unasked: { reason: "unsupported", evidence: "It is a mail address, which Cloudflare hides from programs." },
  },

  {
    address: /^github\.com\/[^/]+\/[^/]+\/wiki\/(?!Home\/?$|_)[^?]/i,
    lost: { end: /^github\.com\/[^/]+\/[^/]+(?:\/wiki(?:\/Home)?)?\/?$/, evidence: "The wiki has no such page." },
  },
  {
    address: /^github\.com\/[^/]+\/[^/]+\/wiki(?:\/|\/Home)?$/,
    lost: { end: /^github\.com\/[^/]+\/[^/]+\/?$/, evidence: "The repository has no wiki." },
  },
  {
    address: /^(?:i\.)?imgur\.com\/(?!removed\.png)/,
    lost: { end: /^i\.imgur\.com\/removed\.png/, evidence: "Imgur shows its notice of a removed image." },
  },
  {
    address: /^(?:aka\.ms|go\.microsoft\.com)\/./,
    lost: { end: /^bing\.com\/\?ref=aka\b/, evidence: "Microsoft sends a short link that it does not know to Bing." },
  },
  {
    address: /^(?:old\.)?reddit\.com\/r\/./,
    lost: { end: /^(?:old\.)?reddit\.com\/subreddits\/search\b/, evidence: "Reddit has no such community." },
  },

  // Timelines and differences load in parts.
  {
    address: /^github\.com\/[^/]+\/[^/]+\/(?:issues|pull|discussions|commit|compare|actions)\//,
    drawsHeadings: "always",
  },
  { address: /^(?:gist\.)?github\.com\//, drawsHeadings: "at-times" },
  // GitLab, also on a host of its own.
  {
    address: /^gitlab\.com\/|\/-\/(?:blob|tree|wikis|issues|merge_requests|snippets|commit)\//,
    drawsHeadings: "always",
  },
  {
    address:
      /^(?:bitbucket\.org|crates\.io|hub\.docker\.com|(?:docs|drive|groups|colab\.research)\.google\.com|developer\.apple\.com\/documentation|matrix\.to|mega\.nz|[^/]*notion\.(?:so|site))\//,
    drawsHeadings: "always",
  },

  // A static host has no routes, so an app's 404 page hands the address over to the app,
  {
    address: ANY_ADDRESS,
    falseError: {
      status: 404,
      body: [
        /\b(?:location|l)\.(?:replace|assign)\(\s*[^;]{0,400}\b(?:location|l)\.(?:pathname|href)|location(?:\.href)?\s*=[^;=]{0,200}location\.pathname|(?:session|local)Storage(?:\.\w+\s*=|\.setItem\()[^;]{0,100}location\.(?:href|pathname)/,
        /\.(?:replace|assign)\(|location(?:\.href)?\s*=[^=]|http-equiv=["']?refresh/i,
      ],
      finding: APP_TAKES_OVER,
    },
  },
  // or it is a copy of the app.
  {
    address: ANY_ADDRESS,
    falseError: {
      status: 404,
      server: /^GitHub\.com$/,
      body: [/<div id=["']?(?:app|root)["']?><\/div>|<app-root><\/app-root>/, /<script [^<>]{0,200}src=/],
      finding: APP_TAKES_OVER,
    },
  },
];
