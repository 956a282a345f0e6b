import { type Context, Hono } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { requirePlan, STARTER } from "../accounts/plans.ts";
import { FreeCheckInput } from "../api/free-checks.ts";
import { toProblem } from "../api/problems.ts";
import type { ApiEnv } from "../api/router.ts";
import { visitorOf } from "../api/visitor.ts";
import { findReportedCheck, reportPath } from "../checks/shares.ts";
import type { Problem } from "../contract/problem.ts";
import { startFreeCheck } from "../free-checks/start.ts";
import { DAY_MS, SECOND_MS } from "../rules/limits.ts";
import { serveAssets } from "./assets.ts";
import { limitFormSize, parseForm, readForm, statusOf, type Typed } from "./forms.ts";
import { HOME_STYLES, HomePage } from "./home-page.tsx";
import { signupOf } from "./signup.ts";

/** Many people can share one network address, so only this cookie leads back to a report. */
const REPORT_COOKIE = "report";

export const home = new Hono<ApiEnv>()
  .route("/", serveAssets(HOME_STYLES))
  .get("/", (c) => showHome(c, { page: c.req.query("page") }))
  .post("/", limitFormSize, async (c) => {
    const typed = await readForm(c, FreeCheckInput);
    const now = Date.now();
    try {
      const request = { ...parseForm(FreeCheckInput, typed), visitor: await visitorOf(c, now), now };
      const id = await startFreeCheck(c.env, request);
      const secure = new URL(c.req.url).protocol === "https:";
      setCookie(c, REPORT_COOKIE, id, { httpOnly: true, sameSite: "Lax", secure, maxAge: DAY_MS / SECOND_MS });
      return c.redirect(reportPath(id), 303);
    } catch (error) {
      return showHome(c, typed, toProblem(error));
    }
  });

async function showHome(c: Context<ApiEnv>, typed: Typed, problem?: Problem): Promise<Response> {
  const token = getCookie(c, REPORT_COOKIE);
  const check = token ? await findReportedCheck(c.env, token) : null;
  const earlier = check && check.state !== "failed" ? reportPath(check.id) : null;
  const signup = signupOf(c.env);
  const starter = signup.isOpen ? await requirePlan(c.env.DB, STARTER) : null;
  return c.html(
    <HomePage typed={typed} problem={problem} earlier={earlier} signup={signup} starter={starter} />,
    problem ? statusOf(problem) : 200,
  );
}
