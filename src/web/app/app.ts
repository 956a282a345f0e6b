import { Hono } from "hono";
import { Problem } from "../../contract/problem.ts";
import { serveAssets } from "../assets.ts";
import { limitFormTo } from "../forms.ts";
import { secret } from "../headers.ts";
import { handleOnce } from "../posts/once.ts";
import { proofPages } from "../proof/routes.tsx";
import { account } from "./account.tsx";
import { checks } from "./checks/routes.ts";
import { showProblem } from "./error-page.tsx";
import { keys } from "./keys.tsx";
import { APP_SCRIPT, APP_STYLES } from "./page.tsx";
import { sharedClientReports } from "./sites/client-report.tsx";
import { sites } from "./sites/routes.ts";
import { team } from "./team/routes.ts";
import { teams } from "./teams.tsx";
import { usage } from "./usage.tsx";
import { type AppEnv, requireSession } from "./viewer.ts";
import { webhooks } from "./webhooks/routes.ts";

/** Room for the longest list of links, as a spreadsheet saves it. */
const FORM_BYTES = 8 * 1024 * 1024;

const signedIn = new Hono<AppEnv>()
  // A repeated post is answered before its session is looked for, since the first may have ended it.
  .use(secret, limitFormTo(FORM_BYTES), handleOnce, requireSession)
  .route("/", sites)
  .route("/checks", checks)
  .route("/team", team)
  .route("/webhooks", webhooks)
  .route("/keys", keys)
  .route("/usage", usage)
  .route("/teams", teams)
  .route("/account", account)
  .all("*", () => {
    throw new Problem("not-found", "There is no such page.");
  })
  .onError(showProblem);

export const app = new Hono<AppEnv>()
  .route("/", serveAssets(APP_STYLES, APP_SCRIPT))
  .route("/", proofPages)
  .route("/", sharedClientReports)
  .route("/app", signedIn);
