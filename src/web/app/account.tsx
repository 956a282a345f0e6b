/** The viewer's own address, sessions and data. */

import { Hono } from "hono";
import { z } from "zod";
import { invalidField } from "../../contract/problem.ts";
import { roughly } from "../../rules/wording.ts";
import { deleteUser, foreseeDeparture } from "../../teams/deletion.ts";
import { exportUser } from "../../teams/export.ts";
import { endOtherSessions, endSession, listSessions, SESSION_IDLE_MS } from "../../teams/sessions.ts";
import { UserAddress } from "../../teams/users.ts";
import { Action, Field } from "../posts/form.tsx";
import { done, NoFields, param, submit } from "../posts/submit.ts";
import { SESSION_COOKIE } from "../signin/cookies.ts";
import { EMAIL_INPUT } from "../signin/pages.tsx";
import { AppPage } from "./page.tsx";
import { Badge, Destroy, Heading, Item, Panel, When } from "./parts.tsx";
import type { AppContext, AppEnv } from "./viewer.ts";

const NAMES = new Intl.ListFormat("en-GB");

export const account = new Hono<AppEnv>()
  .get("/", showAccount)
  .get("/export.json", (c) => exportUser(c.env, c.var.viewer.user))
  .post("/sign-out", async (c) => {
    const { user, session } = c.var.viewer;
    await endSession(c.env.DB, user.id, session.id);
    return leave(c, "You are signed out.");
  })
  .post(
    "/sessions/end-others",
    submit(NoFields, showAccount, async (c) => {
      await endOtherSessions(c.env.DB, c.var.viewer.session);
      return done(c, "/app/account", "You are signed out everywhere else.");
    }),
  )
  .post(
    "/sessions/:id/end",
    submit(NoFields, showAccount, async (c) => {
      await endSession(c.env.DB, c.var.viewer.user.id, param(c, "id"));
      return done(c, "/app/account", "That session has ended.");
    }),
  )
  .post(
    "/delete",
    submit(z.object({ email: UserAddress }), showAccount, async (c, { email }) => {
      const { user } = c.var.viewer;
      if (email !== user.email) throw invalidField("email", "This is not the address that you signed in with.");
      await deleteUser(c.env, user);
      return leave(c, "Your account is deleted.");
    }),
  );

function leave(c: AppContext, message: string): Response {
  SESSION_COOKIE.clear(c);
  return done(c, "/signin", message);
}

async function showAccount(c: AppContext): Promise<Response> {
  const { user, session } = c.var.viewer;
  const [sessions, { deleted }] = await Promise.all([
    listSessions(c.env.DB, user.id),
    foreseeDeparture(c.env.DB, user.id),
  ]);
  return c.render(
    <AppPage title="Your account">
      <Heading
        title="Your account"
        lead={
          <>
            You sign in as <span class="url">{user.email}</span>.
          </>
        }
      />
      <Panel
        title="Sessions"
        about={`Where you are signed in. A session ends after ${roughly(SESSION_IDLE_MS)} without use.`}
      >
        <ul class="items">
          {sessions.map(({ id, device, createdAt, seenAt }) => (
            <Item
              id={id}
              name={
                <>
                  <strong>{device}</strong> {id === session.id && <Badge tone="ok">This one</Badge>}
                </>
              }
              detail={
                <>
                  Signed in <When at={createdAt} /> · last used <When at={id === session.id ? Date.now() : seenAt} />
                </>
              }
            >
              {id !== session.id && (
                <Action to={`/app/account/sessions/${id}/end`} about={device}>
                  End
                </Action>
              )}
            </Item>
          ))}
        </ul>
        {sessions.length > 1 && <Action to="/app/account/sessions/end-others">Sign out everywhere else</Action>}
      </Panel>
      <Panel
        title="Your data"
        about={
          <>
            See <a href="/privacy">what we keep, and for how long</a>.
          </>
        }
      >
        <p>One file with your address, your sessions, and everything in the teams that you own.</p>
        <a class="button quiet" href="/app/account/export.json">
          Export everything
        </a>
      </Panel>
      <Panel title="Delete your account" about="This cannot be undone.">
        <p>
          You leave every team, and we forget your address.
          {deleted.length > 0 &&
            ` Nobody else is in ${NAMES.format(deleted.map(({ name }) => name))}, so its sites, checks and keys are deleted too.`}
        </p>
        <Destroy label="Delete my account" to="/app/account/delete">
          <Field name="email" label="Type your address to confirm" {...EMAIL_INPUT} autocomplete="off" />
        </Destroy>
      </Panel>
    </AppPage>,
  );
}
