/** What a member does to a site as a whole. */

import { Hono } from "hono";
import { z } from "zod";
import { requireAccount } from "../../../accounts/accounts.ts";
import { Name, word } from "../../../api/fields.ts";
import { SUGGESTED_ON_REQUEST } from "../../../contract/checks.ts";
import { SCHEDULES } from "../../../contract/monitors.ts";
import { stopUnprovenCrawls } from "../../../crawls/plugin.ts";
import { TypedMailAddress } from "../../../mail/address.ts";
import { changeMonitor, deleteMonitor, renewReportToken, runMonitor } from "../../../monitors/manage.ts";
import { addRecipient, removeRecipient } from "../../../notices/digests/recipients.ts";
import { consentOwnAddress } from "../../../notices/digests/subscribers.ts";
import { deleteSite } from "../../../proofs/sites.ts";
import { CRAWL } from "../../../rules/limits.ts";
import { figure } from "../../../rules/wording.ts";
import { done, NoFields, param, submit, ticked } from "../../posts/submit.ts";
import type { AppContext, AppEnv } from "../viewer.ts";
import { Patterns, refuseExcludingAll } from "./link-actions.tsx";
import { showLinks } from "./links-page.tsx";
import { findSoleClaim } from "./proof-page.tsx";
import { showSettings } from "./settings-page.tsx";
import { sitePath } from "./site.ts";

const PAGES = `Give a number from 1 to ${figure(CRAWL.mostPages)}.`;
const SettingsForm = z.object({
  name: Name,
  schedule: word(SCHEDULES),
  exclude: Patterns,
  shownExclude: Patterns.default([]),
  maxPages: z.coerce.number(PAGES).int(PAGES).min(1, PAGES).max(CRAWL.mostPages, PAGES).optional(),
  suggest: ticked(word(SUGGESTED_ON_REQUEST)),
});

export const settings = new Hono<AppEnv>()
  .get("/settings", showSettings)
  .post(
    "/settings",
    submit(SettingsForm, showSettings, async (c, { shownExclude, ...changes }) => {
      const [typed, stored] = [new Set(changes.exclude), new Set(c.var.site.terms.exclude)];
      refuseExcludingAll(c, "exclude", [...typed.difference(stored)]);
      // What was excluded after the form was shown, in another tab or by somebody else, stays so.
      const exclude = [...typed.union(stored.difference(new Set(shownExclude)))];
      await changeMonitor(c.env, c.var.site, { ...changes, exclude });
      return saved(c, "The settings are saved.");
    }),
  )
  .post(
    "/run",
    submit(NoFields, showLinks, async (c) => {
      const { site } = c.var;
      await runMonitor(c.env, site);
      return done(
        c,
        sitePath(site),
        site.checkId === null ? "The run has started." : "A new run follows the one under way.",
      );
    }),
  )
  .post(
    "/pause",
    submit(NoFields, showSettings, async (c) => {
      await changeMonitor(c.env, c.var.site, { paused: true });
      return saved(c, "The site is paused.");
    }),
  )
  .post(
    "/resume",
    submit(NoFields, showSettings, async (c) => {
      await changeMonitor(c.env, c.var.site, { paused: false });
      return done(c, sitePath(c.var.site), "We are watching the site again.");
    }),
  )
  .post(
    "/recipients",
    submit(z.object({ email: TypedMailAddress }), showSettings, async (c, { email }) => {
      const account = await requireAccount(c.env.DB, c.var.team.id);
      if (email.toLowerCase() === c.var.viewer.user.email) await consentOwnAddress(c.env.DB, account.id, email);
      const { state } = await addRecipient(c.env, account, c.var.site.id, email);
      return saved(c, state === "pending" ? `We have asked ${email} to agree.` : `${email} is added.`);
    }),
  )
  .post(
    "/recipients/:recipientId/remove",
    submit(NoFields, showSettings, async (c) => {
      await removeRecipient(c.env.DB, c.var.site.id, param(c, "recipientId"));
      return saved(c, "The address hears no more of this site.");
    }),
  )
  .post("/revoke", async (c) => {
    await renewReportToken(c.env.DB, c.var.site.id);
    return saved(c, "The old addresses no longer work.");
  })
  .post(
    "/delete",
    submit(z.object({ proof: z.string().optional() }), showSettings, async (c, { proof }) => {
      const claim = proof && (await findSoleClaim(c));
      await deleteMonitor(c.env, c.var.site);
      if (claim) {
        await deleteSite(c.env.DB, claim.id);
        await stopUnprovenCrawls(c.env, [claim.accountId], Date.now());
      }
      return done(c, "/app", `${c.var.site.name} is deleted.`);
    }),
  );

function saved(c: AppContext, message: string): Response {
  return done(c, sitePath(c.var.site, "/settings"), message);
}
