import { Hono } from "hono";
import { jsxRenderer } from "hono/jsx-renderer";
import { trimTrailingSlash } from "hono/trailing-slash";
import type { ApiEnv } from "../api/router.ts";
import { refuseCrossSite } from "../api/visitor.ts";
import { Problem } from "../contract/problem.ts";
import { abuse } from "./abuse.tsx";
import { app } from "./app/app.ts";
import { ARTICLE_STYLES } from "./article.tsx";
import { serveAssets } from "./assets.ts";
import { bot } from "./bot/bot.tsx";
import { answerWithErrorPage } from "./error-page.tsx";
import { pageHeaders } from "./headers.ts";
import { home } from "./home.tsx";
import { BASE_STYLES, ICON, MORPH_SCRIPT } from "./layout.tsx";
import { monitorPages } from "./monitors/routes.tsx";
import { privacy } from "./privacy.tsx";
import { reference } from "./reference/reference.tsx";
import { reportsByPage } from "./report/by-page.tsx";
import { reports } from "./report/routes.tsx";
import { signIn } from "./signin/routes.tsx";

const API_PATH = /^\/(?:v1|admin|health|openapi\.json)(?:\/|$)/;
// Reports are not named here: a crawler that may not fetch one would never see that it must not index it.
const ROBOTS = "User-agent: *\nDisallow: /v1/\nDisallow: /admin/\n";

export const web = new Hono<ApiEnv>()
  .use(
    trimTrailingSlash({ alwaysRedirect: true }),
    pageHeaders,
    refuseCrossSite,
    jsxRenderer(undefined, { docType: false }),
  )
  .route("/", serveAssets(BASE_STYLES, ARTICLE_STYLES, ICON, MORPH_SCRIPT))
  .route("/", home)
  .route("/", privacy)
  .route("/", signIn)
  .route("/", app)
  .route("/", reports)
  .route("/", reportsByPage)
  .route("/", bot)
  .route("/", abuse)
  .route("/", reference)
  .route("/", monitorPages)
  .get("/robots.txt", (c) => c.text(ROBOTS))
  .get("/favicon.ico", (c) => c.redirect(ICON.path, 301))
  .all("*", (c, next) => {
    if (API_PATH.test(c.req.path)) return next();
    throw new Problem("not-found", "There is no such page. Check the address for a typing mistake.");
  })
  .onError(answerWithErrorPage);
