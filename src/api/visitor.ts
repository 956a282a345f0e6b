import type { Context } from "hono";
import { defineMiddleware } from "hono/handler";
import { encodeBase64Url } from "hono/utils/encode";
import ipaddr from "ipaddr.js";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { dayOf } from "../rules/days.ts";

const HMAC = { name: "HMAC", hash: "SHA-256" };

/** All that is known of someone without an account: a keyed hash of their address, which changes every day. */
export async function visitorOf<App extends { Bindings: Env }>(c: Context<App>, now = Date.now()): Promise<string> {
  const network = networkOf(c.req.header("cf-connecting-ip") ?? "");
  return encodeBase64Url(await keyedHash(c.env, `${dayOf(now)} ${network}`));
}

/** What only this service can work out from `text`. */
export async function keyedHash(env: Env, text: string): Promise<ArrayBuffer> {
  const encoder = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", encoder.encode(env.VISITOR_SECRET), HMAC, false, ["sign"]);
  return crypto.subtle.sign(HMAC, key, encoder.encode(text));
}

/** One subscriber has a whole IPv6 /64 to move about in. Whatever is no address counts as one visitor. */
function networkOf(text: string): string {
  if (!ipaddr.isValid(text)) return "";
  return ipaddr.process(text).toByteArray().slice(0, 8).join(".");
}

/**
 * Keeps other sites' pages from posting in a visitor's name. Browsers always say where a post comes from, so a client
 * that does not say, such as curl, speaks for itself. Hono's own `csrf` would turn those away.
 */
export const refuseCrossSite = defineMiddleware(async (c, next) => {
  const [site, origin] = [c.req.header("sec-fetch-site"), c.req.header("origin")];
  const isForeign = site
    ? !["same-origin", "none"].includes(site)
    : origin !== undefined && URL.parse(origin)?.host !== new URL(c.req.url).host;
  if (isForeign && !["GET", "HEAD"].includes(c.req.method)) {
    throw new Problem("forbidden", "This was sent from another site's page. Use the form on this site instead.");
  }
  await next();
});
