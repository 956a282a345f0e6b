import { Hono } from "hono";
import { exportPlaces } from "../../../monitors/export.ts";
import { submit } from "../../posts/submit.ts";
import { type AppEnv, allow } from "../viewer.ts";
import { addSite, SiteForm, showOffer } from "./add.tsx";
import { showClientReport } from "./client-report.tsx";
import { showHistory } from "./history-page.tsx";
import { linkActions } from "./link-actions.tsx";
import { showLink } from "./link-page.tsx";
import { showLinks } from "./links-page.tsx";
import { FILTERS, queryOf } from "./links-query.ts";
import { showSites } from "./list-page.tsx";
import { showPages } from "./pages-page.tsx";
import { proof } from "./proof-page.tsx";
import { settings } from "./settings.ts";
import { forMembers, openSite } from "./site.ts";

const oneSite = new Hono<AppEnv>()
  .use(openSite)
  .get("/", showLinks)
  .get("/link", showLink)
  .get("/pages", showPages)
  .get("/history", showHistory)
  .get("/report", showClientReport)
  .get("/links.csv", (c) => {
    const { show, text } = queryOf(c);
    return exportPlaces(c.env, c.var.site.id, { lists: FILTERS[show].lists, search: text });
  })
  // A guest gets no further.
  .use(forMembers)
  .route("/", linkActions)
  .route("/", settings)
  .route("/", proof);

export const sites = new Hono<AppEnv>()
  .get("/", allow("guest"), showSites)
  .post("/sites", allow("member"), submit(SiteForm, showSites, addSite))
  .get("/sites/new", allow("member"), showOffer)
  .post("/sites/new", allow("member"), submit(SiteForm, showOffer, addSite))
  .route("/sites/:id", oneSite);
