import { Hono } from "hono";
import { z } from "zod";
import { changeAccount } from "../../../accounts/accounts.ts";
import { Name } from "../../../api/fields.ts";
import { invalidField } from "../../../contract/problem.ts";
import { deleteTeam } from "../../../teams/deletion.ts";
import { exportTeam } from "../../../teams/export.ts";
import { invite, withdrawInvitation } from "../../../teams/invitations.ts";
import { changeAccess, removeMember } from "../../../teams/members.ts";
import { UserAddress } from "../../../teams/users.ts";
import { done, NoFields, param, submit } from "../../posts/submit.ts";
import { type AppEnv, allow } from "../viewer.ts";
import { AccessForm, toAccess } from "./access.tsx";
import { showMember, showTeam } from "./pages.tsx";

export const team = new Hono<AppEnv>()
  .get("/", allow("member"), showTeam)
  .use(allow("owner"))
  .get("/export.json", (c) => exportTeam(c.env, c.var.team.id))
  .post(
    "/name",
    submit(z.object({ name: Name }), showTeam, async (c, { name }) => {
      await changeAccount(c.env.DB, c.var.team.id, { name });
      return done(c, "/app/team", "The name is saved.");
    }),
  )
  .post(
    "/invitations",
    submit(AccessForm.extend({ email: UserAddress }), showTeam, async (c, input) => {
      await invite(c.env, c.var.team.id, input.email, await toAccess(c, input));
      return done(c, "/app/team", `${input.email} is invited.`);
    }),
  )
  .post(
    "/invitations/:id/withdraw",
    submit(NoFields, showTeam, async (c) => {
      await withdrawInvitation(c.env.DB, c.var.team.id, param(c, "id"));
      return done(c, "/app/team", "The invitation is withdrawn.");
    }),
  )
  .get("/members/:id", showMember)
  .post(
    "/members/:id",
    submit(AccessForm, showMember, async (c, input) => {
      await changeAccess(c.env.DB, c.var.team.id, param(c, "id"), await toAccess(c, input));
      return done(c, param(c, "id") === c.var.viewer.user.id ? "/app" : "/app/team", "The role is saved.");
    }),
  )
  .post(
    "/members/:id/remove",
    submit(NoFields, showMember, async (c) => {
      await removeMember(c.env.DB, c.var.team.id, param(c, "id"));
      return done(
        c,
        param(c, "id") === c.var.viewer.user.id ? "/app/teams" : "/app/team",
        "They are no longer in the team.",
      );
    }),
  )
  .post(
    "/delete",
    submit(z.object({ confirmation: Name }), showTeam, async (c, { confirmation }) => {
      const { team } = c.var;
      if (confirmation.toLowerCase() !== team.name.toLowerCase())
        throw invalidField("confirmation", "This is not the team's name.");
      await deleteTeam(c.env, team.id);
      return done(c, "/app/teams", "The team is deleted.");
    }),
  );
