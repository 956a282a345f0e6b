import { every } from "hono/combine";
import { defineMiddleware } from "hono/handler";
import { secureHeaders } from "hono/secure-headers";

/** Nothing inline and nothing from another site: no `style` attribute, and no script but our own files. */
const strictPolicy = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    styleSrc: ["'self'"],
    scriptSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // A report's address is its secret, and it links to other people's sites.
  referrerPolicy: "same-origin",
  xFrameOptions: "DENY",
  // Badges are shown on customers' own sites.
  crossOriginResourcePolicy: false,
  // The operator's other subdomains are not ours to bind.
  strictTransportSecurity: "max-age=15552000",
});

const keepOutOfCaches = defineMiddleware(async (c, next) => {
  await next();
  if (!c.res.headers.has("cache-control")) c.header("cache-control", "private, no-cache");
});

export const pageHeaders = every(strictPolicy, keepOutOfCaches);

/** For routes whose address is a secret. */
export const unlisted = defineMiddleware(async (c, next) => {
  await next();
  // Afterwards, since a handler that returns a Response of its own drops the headers that were set before.
  c.header("x-robots-tag", "noindex, nofollow");
  // Or Back would show a report that has been revoked.
  if (c.res.headers.get("content-type")?.includes("html")) c.header("cache-control", "no-store");
});

/** For pages that no cache may keep, the browser's own included: Back must not show them after a sign-out. */
export const secret = defineMiddleware(async (c, next) => {
  await next();
  c.header("cache-control", "no-store");
  c.header("x-robots-tag", "noindex, nofollow");
});
