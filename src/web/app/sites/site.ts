/** What the app calls a site is a monitor, with the proof for its host. */

import { defineMiddleware } from "hono/handler";
import { Problem } from "../../../contract/problem.ts";
import { findMonitor, type Monitor } from "../../../monitors/monitor.ts";
import { withoutWww } from "../../../rules/address/address.ts";
import { hasRole, mayRead } from "../../../teams/roles.ts";
import { param } from "../../posts/submit.ts";
import { type AppContext, type AppEnv, enterTeam, requireRole } from "../viewer.ts";

/** Another team's site, and one that a guest was not given, look the same as one that does not exist. */
export const openSite = defineMiddleware<AppEnv>(async (c, next) => {
  const site = await findMonitor(c.env, param(c, "id"));
  const noSuchSite = new Problem("not-found", "There is no such site. It may have been deleted.");
  if (!site || !mayRead(await enterTeam(c, site.accountId, noSuchSite), site.id)) throw noSuchSite;
  c.set("site", site);
  await next();
});

export const forMembers = defineMiddleware<AppEnv>(async (c, next) => {
  requireRole(c, "member");
  await next();
});

export function mayEdit(c: AppContext): boolean {
  return hasRole(c.var.team, "member");
}

export function sitePath({ id }: Pick<Monitor, "id">, page = ""): string {
  return `/app/sites/${id}${page}`;
}

export function linkPath(site: Pick<Monitor, "id">, url: string): string {
  return sitePath(site, `/link?${new URLSearchParams({ url })}`);
}

/** An address as people say it. */
export function shortAddress(url: string): string {
  return withoutWww(url.replace(/^https?:\/\//, "")).replace(/\/$/, "");
}
