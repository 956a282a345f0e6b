import { Hono } from "hono";
import { z } from "zod";
import { createKey, listKeys, type NewKey, revokeKey } from "../../accounts/keys.ts";
import { KeySite } from "../../api/account.ts";
import { Name, optionalParameter } from "../../api/fields.ts";
import { type Choice, Choices, Field, Form, Submit } from "../posts/form.tsx";
import { done, NoFields, param, submit } from "../posts/submit.ts";
import { AppPage } from "./page.tsx";
import { Copyable, Destroy, Heading, Item, Panel, Secret, When } from "./parts.tsx";
import { type AppContext, type AppEnv, allow } from "./viewer.ts";

const KeyForm = z.object({
  name: Name,
  access: z.enum(["full", "read"]).default("full"),
  site: optionalParameter(KeySite),
});

const ACCESS: Choice[] = [
  { value: "full", label: "Read and change", hint: "Starts checks and changes monitors." },
  { value: "read", label: "Read only", hint: "For a dashboard or a report." },
];

export const keys = new Hono<AppEnv>()
  .use(allow("member"))
  .get("/", (c) => showKeys(c))
  .post(
    "/",
    submit(KeyForm, showKeys, async (c, { name, access, site = null }) =>
      showKeys(c, await createKey(c.env.DB, c.var.team.id, name, { isReadOnly: access === "read", site })),
    ),
  )
  .post(
    "/:id/revoke",
    submit(NoFields, showKeys, async (c) => {
      await revokeKey(c.env.DB, c.var.team.id, param(c, "id"), { keysToKeep: 0 });
      return done(c, "/app/keys", "The key no longer works.");
    }),
  );

async function showKeys(c: AppContext, created?: NewKey): Promise<Response> {
  const all = await listKeys(c.env.DB, c.var.team.id);
  const { origin } = new URL(c.env.PUBLIC_URL);
  return c.render(
    <AppPage title="Keys" section="/app/keys">
      <Heading title="Keys" lead="For the API, the command, and the WordPress plugin." />
      {created && (
        <Secret label="Key" text={created.secret}>
          We keep only its hash.
        </Secret>
      )}
      <Panel title="The team’s keys" about="A key belongs to the team, and goes on working when its maker leaves.">
        <ul class="items">
          {all.map(({ id, name, ending, isReadOnly, site, createdAt }) => (
            <Item
              id={id}
              name={<strong>{name}</strong>}
              detail={
                <>
                  Ends in <code>{ending}</code> · made <When at={createdAt} />
                  {isReadOnly && " · read only"}
                  {site !== null && ` · only ${site}`}
                </>
              }
            >
              <Destroy label="Revoke" to={`/app/keys/${id}/revoke`}>
                <p>Whatever uses this key stops working.</p>
              </Destroy>
            </Item>
          ))}
        </ul>
        <Form action="/app/keys">
          <Field
            name="name"
            label={all.length === 0 ? "Name of your first key" : "Name of a new key"}
            hint="Say where you will use it."
            placeholder="Nightly build"
            required
          />
          <Choices name="access" legend="What it can do" type="radio" choices={ACCESS} chosen={["full"]} />
          <Field
            name="site"
            label="Limit it to one site (optional)"
            hint="It then reaches only that site’s checks and monitors. Leave it empty for all."
            placeholder="example.org"
          />
          <Submit>Make a key</Submit>
        </Form>
      </Panel>
      <Panel
        title="Use one"
        about={
          <>
            The <a href="/docs">API reference</a> has every route.
          </>
        }
      >
        <Copyable label="Address of the service" text={origin} />
        <Copyable
          label="A first request"
          text={`curl ${origin}/v1/account -H "Authorization: Bearer $DOORKNOCK_KEY"`}
        />
      </Panel>
    </AppPage>,
  );
}
