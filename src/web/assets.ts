import { Hono } from "hono";
import { etag } from "hono/etag";
import { getMimeType } from "hono/utils/mime";

/** A stylesheet, script or image that is bundled with the Worker. */
export interface Asset {
  /** Its ending gives its type. */
  path: `/assets/${string}`;
  text: string;
}

/** Browsers ask each time whether their copy is still good, so a page never meets an older release's styles. */
export function serveAssets(...assets: Asset[]): Hono {
  const routes = new Hono();
  for (const { path, text } of assets) {
    const headers = { "content-type": getMimeType(path) ?? "text/plain", "cache-control": "public, no-cache" };
    routes.get(path, etag(), (c) => c.body(text, 200, headers));
  }
  return routes;
}
