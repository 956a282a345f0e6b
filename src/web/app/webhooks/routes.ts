import { Hono } from "hono";
import { z } from "zod";
import { NewWebhook } from "../../../api/webhooks.ts";
import { testWebhook } from "../../../notices/webhooks/test-delivery.ts";
import { createWebhook, deleteWebhook, enableWebhook } from "../../../notices/webhooks/webhooks.ts";
import { provenScopes } from "../../../proofs/proven.ts";
import { done, NoFields, param, submit, ticked } from "../../posts/submit.ts";
import { type AppContext, type AppEnv, allow } from "../viewer.ts";
import { showWebhook, showWebhooks } from "./pages.tsx";

const WebhookForm = z
  .object({
    url: z.unknown(),
    events: ticked(z.string()).refine((events) => events.length > 0, "Choose at least one."),
  })
  .pipe(z.preprocess((fields) => fields, NewWebhook));

export const webhooks = new Hono<AppEnv>()
  .use(allow("member"))
  .get("/", (c) => showWebhooks(c))
  .post(
    "/",
    submit(WebhookForm, showWebhooks, async (c, input) =>
      showWebhooks(c, await createWebhook(c.env, c.var.team.id, input, await provenBy(c))),
    ),
  )
  .get("/:id", showWebhook)
  .post(
    "/:id/test",
    submit(NoFields, showWebhook, async (c) => {
      await testWebhook(c.env, c.var.team.id, param(c, "id"));
      return done(c, `/app/webhooks/${param(c, "id")}`, "A test is on its way.");
    }),
  )
  .post(
    "/:id/enable",
    submit(NoFields, showWebhook, async (c) => {
      const { id } = await enableWebhook(c.env, c.var.team.id, param(c, "id"), await provenBy(c));
      return done(c, `/app/webhooks/${id}`, "It is active again, and gets what it missed.");
    }),
  )
  .post(
    "/:id/delete",
    submit(NoFields, showWebhook, async (c) => {
      await deleteWebhook(c.env, c.var.team.id, param(c, "id"));
      return done(c, "/app/webhooks", "The webhook is deleted.");
    }),
  );

function provenBy(c: AppContext): Promise<string[]> {
  return provenScopes(c.env.DB, c.var.team.id, Date.now());
}
