/** What a system leaves in the markup of its "not found" page, and of no other. One of these settles the matter. */
import type { Outline } from "./outline.ts";

/** Classes of the body that are never derived from a page's name. */
const BODY_CLASSES = {
  error404: "WordPress",
  "template-404": "Shopify",
  "cms-noroute-index": "Magento",
  "cms-index-noroute": "Magento",
  "kind-404": "Hugo",
  "td-404": "Docsy",
};
const METAS = {
  "prerender-status-code": /^4(?:04|10)$/,
  "render:status_code": /^4(?:04|10)$/,
  "next-error": /^not-found$/,
};
/** How a framework tells its scripts which page was built. */
const ROUTES = {
  Gatsby: /\bpagePath\s?=\s?"\/(?:[a-z]{2}\/)?404(?:\.html|\/)?"/,
  "Next.js": /"page":"\/404"|"statusCode":404\b.{0,200}"page":"\/_error"/,
  Tencent: /\/404\/search_children\.js/,
  Nuxt: /\broutePath:"(?:\/|\\u002F)404"/,
};
/** `/404.html`, `/en/404/`, and the same under a site's own folder. `/news/404/` may be the 404th piece of news. */
const ERROR_PATH =
  /^(?:\/[a-z]{2}(?:[-_][a-z]{2,4})?)?\/(?:404|(?:page-)?not-found)(?:\/|\/index\.html)?$|\/404\.html?$/i;

const SKIMMED = new RegExp(
  `${[...Object.keys(BODY_CLASSES), ...Object.keys(METAS)].join("|")}|/(?:404(?:\\.html?|/)?|(?:page-)?not-found/?)["' >]`,
);

/** The cheap test: false means that the page has no mark. */
export function mayHaveMark(html: string): boolean {
  return SKIMMED.test(html);
}

export function isErrorPath(path: string): boolean {
  return ERROR_PATH.test(path);
}

export function findMark(page: Outline, url: URL): string | null {
  const theme = Object.entries(BODY_CLASSES).find(([name]) => page.bodyClasses.includes(name));
  if (theme) return `The body has the class "${theme[0]}", which ${theme[1]} gives to a missing page.`;
  const meta = Object.entries(METAS).find(([name, value]) => value.test(page.metas.get(name) ?? ""));
  if (meta) return `The "${meta[0]}" meta tag says that the page is missing.`;
  const route = Object.entries(ROUTES).find(([, pattern]) => pattern.test(page.code));
  if (route) return `The page is the one that ${route[0]} builds for missing pages.`;
  const ownPaths = [page.canonical, page.metas.get("og:url")].map((own) => own && URL.parse(own, url.href)?.pathname);
  const isElsewhere = !/404|not-found/.test(url.href) && ownPaths.some((path) => path && isErrorPath(path));
  return isElsewhere ? "The page gives the site's error page as its own address." : null;
}
