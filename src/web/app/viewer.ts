/** Who is looking, and for which team. */

import type { Context, MiddlewareHandler } from "hono";
import { defineMiddleware } from "hono/handler";
import type { Check } from "../../checks/check.ts";
import { Problem } from "../../contract/problem.ts";
import type { Monitor } from "../../monitors/monitor.ts";
import type { Env } from "../../platform/env.ts";
import { listTeams, type Team } from "../../teams/members.ts";
import { hasRole, type Role } from "../../teams/roles.ts";
import { rememberTeam, resumeSession, type Session } from "../../teams/sessions.ts";
import type { User } from "../../teams/users.ts";
import { SESSION_COOKIE } from "../signin/cookies.ts";

/** Each form names its team, since another tab may have switched the session's. */
export const TEAM_FIELD = "team";

export interface Viewer {
  user: User;
  session: Session;
  teams: Team[];
  /** The one that is shown. */
  team: Team | undefined;
}

/** Only a guard sets `team`, `site` or `check`, so a route that has passed none has nothing to act on. */
export type AppEnv = { Bindings: Env; Variables: { viewer: Viewer; team: Team; site: Monitor; check: Check } };
export type AppContext = Context<AppEnv>;

export const requireSession = defineMiddleware<AppEnv>(async (c, next) => {
  const cookie = SESSION_COOKIE.read(c);
  const signedIn = cookie ? await resumeSession(c.env.DB, cookie) : null;
  if (!signedIn) {
    const { pathname, search } = new URL(c.req.url);
    const next = c.req.method === "POST" ? "/app" : pathname + search;
    return c.redirect(next === "/app" ? "/signin" : `/signin?${new URLSearchParams({ next })}`, 303);
  }
  const teams = await listTeams(c.env.DB, signedIn.user.id);
  const team = teams.find(({ id }) => id === signedIn.session.accountId) ?? teams[0];
  c.set("viewer", { ...signedIn, teams, team });
  return next();
});

/** For the pages of a team as a whole. */
export function allow(least: Role): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    const named = c.req.method === "POST" && (await c.req.formData().catch(() => null))?.get(TEAM_FIELD);
    const accountId = typeof named === "string" ? named : c.var.viewer.team?.id;
    if (accountId === undefined) return c.redirect("/app/teams", 303);
    await enterTeam(c, accountId, new Problem("forbidden", "You are not in this team."));
    requireRole(c, least);
    return next();
  };
}

/** Acts for one of the viewer's teams from here on. For any other account, throws `otherwise`. */
export async function enterTeam(
  c: AppContext,
  accountId: string | null | undefined,
  otherwise: Problem,
): Promise<Team> {
  const { viewer } = c.var;
  const team = viewer.teams.find(({ id }) => id === accountId);
  if (!team) throw otherwise;
  if (team !== viewer.team) await rememberTeam(c.env.DB, viewer.session.id, team.id);
  c.set("viewer", { ...viewer, team });
  if (team.isSuspended) throw new Problem("forbidden", `This team is suspended. Write to ${c.env.OPERATOR_EMAIL}.`);
  c.set("team", team);
  return team;
}

export function requireRole(c: AppContext, least: Role): void {
  if (hasRole(c.var.team, least)) return;
  const who = least === "owner" ? "owners" : "owners and members";
  throw new Problem("forbidden", `This is for the team's ${who}. Ask one of them.`);
}
