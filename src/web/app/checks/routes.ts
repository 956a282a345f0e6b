import { Hono } from "hono";
import { defineMiddleware } from "hono/handler";
import { requireAccount, requireQuota } from "../../../accounts/accounts.ts";
import { cancelCheck } from "../../../checks/end.ts";
import { deleteCheck } from "../../../checks/expire.ts";
import { exportCheck } from "../../../checks/export.ts";
import { findCheck } from "../../../checks/read.ts";
import { revokeShare, shareCheck } from "../../../checks/shares.ts";
import { startCheck } from "../../../checks/start.ts";
import { Problem } from "../../../contract/problem.ts";
import { done, param, submit } from "../../posts/submit.ts";
import { exportProblemPlaces } from "../../report/by-page.tsx";
import { type AppEnv, allow, enterTeam, requireRole } from "../viewer.ts";
import { showCheck, showCheckByPage } from "./check-page.tsx";
import { showChecks } from "./list-page.tsx";
import { CheckForm, ONE_OFF_TERMS, subjectOf } from "./new-check.ts";

const openCheck = defineMiddleware<AppEnv>(async (c, next) => {
  const check = await findCheck(c.env, param(c, "id"));
  const noSuchCheck = new Problem("not-found", "There is no such check. It may have expired, or been deleted.");
  if (!check || check.terms.monitorId) throw noSuchCheck;
  await enterTeam(c, check.accountId, noSuchCheck);
  requireRole(c, "member");
  c.set("check", check);
  await next();
});

const oneCheck = new Hono<AppEnv>()
  .use(openCheck)
  .get("/", showCheck)
  .get("/pages", showCheckByPage)
  .get("/places.csv", (c) => exportProblemPlaces(c.env, c.var.check))
  .get("/links.csv", (c) => exportCheck(c.env, c.var.check, "csv", { isForExcel: true }))
  .post("/cancel", async (c) => {
    await cancelCheck(c.env, c.var.check.id);
    return done(c, `/app/checks/${c.var.check.id}`, "The check has stopped. Its results so far are kept.");
  })
  .post("/share", async (c) => {
    await shareCheck(c.env.DB, c.var.check.id);
    return done(c, `/app/checks/${c.var.check.id}`, "Anyone who has the address can now read this report.");
  })
  .post("/unshare", async (c) => {
    await revokeShare(c.env.DB, c.var.check.id);
    return done(c, `/app/checks/${c.var.check.id}`, "The shared address no longer works.");
  })
  .post("/delete", async (c) => {
    await deleteCheck(c.env, c.var.check.id);
    return done(c, "/app/checks", "The check is deleted.");
  });

export const checks = new Hono<AppEnv>()
  .get("/", allow("member"), showChecks)
  .post(
    "/",
    allow("member"),
    submit(CheckForm, showChecks, async (c, input) => {
      const account = await requireAccount(c.env.DB, c.var.team.id);
      const subject = await subjectOf(c.env, input);
      requireQuota(account, subject.kind === "urls" ? subject.links.length : 1, Date.now());
      const id = await startCheck(c.env, { accountId: account.id, subject, terms: ONE_OFF_TERMS });
      return c.redirect(`/app/checks/${id}`, 303);
    }),
  )
  .route("/:id", oneCheck);
