/** The teams that the viewer is in or is invited to. */

import { Hono } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import { Problem } from "../../contract/problem.ts";
import { answerInvitation, type Invitation, listInvitationsTo } from "../../teams/invitations.ts";
import { removeMember } from "../../teams/members.ts";
import { rememberTeam } from "../../teams/sessions.ts";
import { isSignUpOpen, startTeam } from "../../teams/sign-up.ts";
import { Action } from "../posts/form.tsx";
import { done, NoFields, param, submit } from "../posts/submit.ts";
import { signupOf } from "../signup.ts";
import { AppPage } from "./page.tsx";
import { Badge, Destroy, Heading, Item, Panel } from "./parts.tsx";
import { ROLE_WORDING } from "./team/access.tsx";
import type { AppContext, AppEnv } from "./viewer.ts";

export const teams = new Hono<AppEnv>()
  .get("/", showTeams)
  .post(
    "/",
    submit(NoFields, showTeams, async (c) => {
      if (ownsTeam(c)) throw new Problem("conflict", "You own a team already.");
      const { accountId } = await startTeam(c.env, c.var.viewer.user.email);
      return enter(c, accountId, "This is your new team.");
    }),
  )
  .post(
    "/:id/enter",
    submit(NoFields, showTeams, (c) => {
      const team = c.var.viewer.teams.find(({ id }) => id === param(c, "id"));
      if (!team) throw new Problem("not-found", "You are not in this team.");
      return enter(c, team.id, `You are now in ${team.name}.`);
    }),
  )
  .post(
    "/:id/leave",
    submit(NoFields, showTeams, async (c) => {
      await removeMember(c.env.DB, param(c, "id"), c.var.viewer.user.id);
      return done(c, "/app/teams", "You have left the team.");
    }),
  )
  .post(
    "/invitations/:id/accept",
    submit(NoFields, showTeams, async (c) =>
      enter(c, await answerInvitation(c.env.DB, c.var.viewer.user, param(c, "id"), true), "Welcome to the team."),
    ),
  )
  .post(
    "/invitations/:id/decline",
    submit(NoFields, showTeams, async (c) => {
      await answerInvitation(c.env.DB, c.var.viewer.user, param(c, "id"), false);
      return done(c, "/app/teams", "The invitation is declined.");
    }),
  );

/** One is enough: a second would be a second starter plan. */
function ownsTeam(c: AppContext): boolean {
  return c.var.viewer.teams.some(({ role }) => role === "owner");
}

async function enter(c: AppContext, accountId: string, message: string): Promise<Response> {
  await rememberTeam(c.env.DB, c.var.viewer.session.id, accountId);
  return done(c, "/app", message);
}

async function showTeams(c: AppContext): Promise<Response> {
  const { user, teams } = c.var.viewer;
  const invitations = await listInvitationsTo(c.env.DB, user.email);
  return c.render(
    <AppPage title="Your teams">
      <Heading title="Your teams" lead={teams.length === 0 && "You are in no team yet."} />
      <Invitations invitations={invitations} />
      {teams.length > 0 && (
        <Panel title="You are in">
          <ul class="items">
            {teams.map(({ id, name, role, isSuspended }) => (
              <Item
                id={id}
                name={
                  <>
                    <strong>{name}</strong> {isSuspended && <Badge tone="broken">Suspended</Badge>}
                  </>
                }
                detail={ROLE_WORDING[role].label}
              >
                <Action to={`/app/teams/${id}/enter`} about={name}>
                  Open
                </Action>
                <Destroy label="Leave" to={`/app/teams/${id}/leave`}>
                  <p>To come back, you would need a new invitation.</p>
                </Destroy>
              </Item>
            ))}
          </ul>
        </Panel>
      )}
      {!ownsTeam(c) && (
        <Panel title="A team of your own" about="To watch your own sites, and invite others.">
          {isSignUpOpen(c.env) ? (
            <Action to="/app/teams">Start a team</Action>
          ) : (
            <p>
              New teams are by invitation here. <a href={signupOf(c.env).url}>Ask for one</a>.
            </p>
          )}
        </Panel>
      )}
    </AppPage>,
  );
}

export function Invitations({ invitations }: { invitations: Invitation[] }): JSX.Element | null {
  if (invitations.length === 0) return null;
  return (
    <ul class="items card invitations">
      {invitations.map(({ id, teamName, role }) => (
        <Item
          id={id}
          name={
            <>
              You are invited to{" "}
              <strong>
                <bdi>{teamName}</bdi>
              </strong>
            </>
          }
          detail={`${ROLE_WORDING[role].label}: ${ROLE_WORDING[role].hint}`}
        >
          <Action to={`/app/teams/invitations/${id}/accept`} look="" about={teamName}>
            Join
          </Action>
          <Action to={`/app/teams/invitations/${id}/decline`} about={teamName}>
            Decline
          </Action>
        </Item>
      ))}
    </ul>
  );
}
