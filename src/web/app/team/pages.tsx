import type { JSX } from "hono/jsx/jsx-runtime";
import type { Monitor } from "../../../monitors/monitor.ts";
import { listInvitationsFrom } from "../../../teams/invitations.ts";
import { listMembers, requireMember, type Team } from "../../../teams/members.ts";
import { Action, Field, Form, Submit } from "../../posts/form.tsx";
import { param } from "../../posts/submit.ts";
import { EMAIL_INPUT } from "../../signin/pages.tsx";
import { AppPage } from "../page.tsx";
import { Badge, Destroy, Heading, Item, Panel, When } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { AccessFields, describeAccess, listTeamSites } from "./access.tsx";

export async function showTeam(c: AppContext): Promise<Response> {
  const { team, viewer } = c.var;
  const [members, invitations, sites] = await Promise.all([
    listMembers(c.env.DB, team.id),
    listInvitationsFrom(c.env.DB, team.id),
    listTeamSites(c),
  ]);
  const isOwner = team.role === "owner";
  return c.render(
    <AppPage title="Team" section="/app/team">
      <Heading
        title="Team"
        lead={
          isOwner ? "Colleagues work with you. Clients can look, as guests." : "Only an owner can change who is in it."
        }
      />
      <Panel title="People">
        <ul class="items">
          {members.map((member) => (
            <Item
              id={member.id}
              name={
                <>
                  <strong>{member.email}</strong> {member.id === viewer.user.id && <Badge tone="">You</Badge>}
                </>
              }
              detail={describeAccess(member, sites)}
            >
              {isOwner && (
                <a class="button quiet" href={`/app/team/members/${member.id}`} aria-label={`Change ${member.email}`}>
                  Change
                </a>
              )}
            </Item>
          ))}
          {invitations.map((invitation) => (
            <Item
              id={invitation.id}
              name={
                <>
                  <strong>{invitation.email}</strong> <Badge tone="blocked">Invited</Badge>
                </>
              }
              detail={
                <>
                  {describeAccess(invitation, sites)} · lapses <When at={invitation.expiresAt} />
                </>
              }
            >
              {isOwner && (
                <Action to={`/app/team/invitations/${invitation.id}/withdraw`} about={invitation.email}>
                  Withdraw
                </Action>
              )}
            </Item>
          ))}
        </ul>
      </Panel>
      {isOwner && <OwnersPanels team={team} sites={sites} />}
    </AppPage>,
  );
}

function OwnersPanels({ team, sites }: { team: Team; sites: Monitor[] }): JSX.Element {
  return (
    <>
      <Panel title="Invite somebody" about="Our mail names neither you nor the team, so tell them that it is coming.">
        <Form action="/app/team/invitations" class="access">
          <Field name="email" label="E-mail address" {...EMAIL_INPUT} autocomplete="off" />
          <AccessFields access={{ role: "member", monitorIds: [] }} sites={sites} />
          <Submit>Send the invitation</Submit>
        </Form>
      </Panel>
      <Panel title="Name" about="It heads your client reports, in place of ours.">
        <Form action="/app/team/name">
          <Field name="name" label="Name of the team" value={team.name} required button="Save" />
        </Form>
      </Panel>
      <Panel title="Export or delete" about="Deleting cannot be undone, so export first.">
        <p>One file holds the team’s people, sites, links, history, checks and settings.</p>
        <div class="actions">
          <a class="button quiet" href="/app/team/export.json">
            Export everything
          </a>
          <Destroy label="Delete the team" to="/app/team/delete">
            <Field
              name="confirmation"
              label="Type the team’s name to confirm"
              hint="Everybody loses its sites, checks and keys."
              required
              autocomplete="off"
            />
          </Destroy>
        </div>
      </Panel>
    </>
  );
}

export async function showMember(c: AppContext): Promise<Response> {
  const [member, sites] = await Promise.all([requireMember(c.env.DB, c.var.team.id, param(c, "id")), listTeamSites(c)]);
  const path = `/app/team/members/${member.id}`;
  return c.render(
    <AppPage title={member.email} section="/app/team">
      <Heading title={member.email} back={{ path: "/app/team", name: "Team" }} />
      <Panel title="What they may do" about="A change holds at once.">
        <Form action={path} class="access">
          <AccessFields access={member} sites={sites} />
          <Submit>Save</Submit>
        </Form>
      </Panel>
      <Panel
        title="Remove them"
        about={
          <>
            Also revoke any <a href="/app/keys">key</a> that they know.
          </>
        }
      >
        <Destroy label="Remove" to={`${path}/remove`}>
          <p>They can no longer open the team, and get no more of its mail.</p>
        </Destroy>
      </Panel>
    </AppPage>,
  );
}
