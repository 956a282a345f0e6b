import { Hono } from "hono";
import { refuseCrossSite } from "../api/visitor.ts";
import type { Env } from "../env.ts";
import { serveAssets } from "./assets.ts";
import { pageHeaders } from "./headers.ts";
import { BASE_STYLES, ICON } from "./layout.tsx";
import { monitorPages } from "./monitor-pages.tsx";

export const web = new Hono<{ Bindings: Env }>()
  .use(pageHeaders, refuseCrossSite)
  .route("/", serveAssets(BASE_STYLES, ICON))
  .route("/", monitorPages);
