import { type Context, Hono } from "hono";
import { z } from "zod";
import { optionalParameter, word } from "../../api/fields.ts";
import { cursorParameter } from "../../api/paging.ts";
import type { ApiEnv } from "../../api/router.ts";
import { type Check, isFreeCheck, viewCheck } from "../../checks/check.ts";
import { exportCheck } from "../../checks/export.ts";
import { findReportedCheck, reportUrl } from "../../checks/shares.ts";
import { Problem } from "../../contract/problem.ts";
import { hasTriesLeft, isUnspent } from "../../free-checks/allowance.ts";
import { isStopped } from "../../probe/stop.ts";
import { LIMITS } from "../../rules/limits.ts";
import { serveAssets } from "../assets.ts";
import { parseForm } from "../forms.ts";
import { unlisted } from "../headers.ts";
import { signupOf } from "../signup.ts";
import { type Filter, GROUP_KEYS, GROUPS, loadSections } from "./groups.ts";
import { REPORT_SCRIPT, REPORT_STYLES, ReportPage } from "./page.tsx";

export const FilterQuery = z.object({
  show: optionalParameter(word(GROUP_KEYS)),
  text: z.string().trim().max(LIMITS.urlLength).optional(),
  cursor: cursorParameter(z.string()),
});

export const reports = new Hono<ApiEnv>()
  .route("/", serveAssets(REPORT_STYLES, REPORT_SCRIPT))
  .use("/reports/*", unlisted)
  .get("/reports/:token", async (c) => {
    const token = c.req.param("token");
    const { check, filter } = await openReport(c, token);
    const [{ sections, counts }, isPaused, mayTryAgain] = await Promise.all([
      loadSections(c.env, check, filter),
      check.state === "running" && isStopped(c.env.DB),
      isFreeCheck(check) && isUnspent(check) ? hasTriesLeft(c.env.DB, check) : undefined,
    ]);
    return c.html(
      <ReportPage
        check={{ ...viewCheck(check, Date.now()), ...(isPaused && { secondsLeft: null }) }}
        sections={sections}
        counts={counts}
        mayTryAgain={mayTryAgain}
        isPaused={isPaused}
        filter={filter}
        url={new URL(reportUrl(c.env.PUBLIC_URL, token))}
        signup={isFreeCheck(check) ? signupOf(c.env) : null}
      />,
    );
  })
  .get("/reports/:token/links.csv", async (c) => {
    const { check, filter } = await openReport(c, c.req.param("token"));
    return exportCheck(c.env, check, "csv", {
      verdicts: filter.show && GROUPS[filter.show].verdicts,
      text: filter.text,
      isForExcel: true,
    });
  });

async function openReport(c: Context<ApiEnv>, token: string): Promise<{ check: Check; filter: Filter }> {
  const check = await findReportedCheck(c.env, token);
  if (!check) throw new Problem("not-found", "There is no such report. It may have expired, or is no longer shared.");
  return { check, filter: parseForm(FilterQuery, c.req.query()) };
}
