import { z } from "zod";
import { TypedMailAddress } from "../mail/address.ts";
import { addRecipient, listRecipients, removeRecipient } from "../notices/digests/recipients.ts";
import { SUBSCRIBER_STATES } from "../notices/digests/subscribers.ts";
import { MONITOR_ROUTE, ownMonitor } from "./monitor-access.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonBody, jsonReply } from "./router.ts";

export const recipients = createRouter();

const RecipientView = z
  .object({
    id: z.string(),
    email: z.string(),
    state: z.enum(SUBSCRIBER_STATES).describe("Only a confirmed address gets digests."),
  })
  .meta({ id: "Recipient" });

recipients.openapi(
  defineRoute({
    method: "post",
    path: "/v1/monitors/{id}/recipients",
    operationId: "recipients.create",
    problems: ["conflict", "over-limit"],
    summary: "Send a monitor's changes to an e-mail address",
    description: "The address is asked once for its consent, which then holds for all your monitors.",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      body: jsonBody(z.strictObject({ email: TypedMailAddress }).meta({ example: { email: "you@example.org" } })),
    },
    responses: { 201: jsonReply("The address is on the monitor's list.", RecipientView) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    return c.json(await addRecipient(c.env, c.var.account, id, c.req.valid("json").email), 201);
  },
);

recipients.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}/recipients",
    operationId: "recipients.list",
    summary: "List a monitor's e-mail addresses",
    ...MONITOR_ROUTE,
    request: { params: IdParams },
    responses: { 200: jsonReply("The addresses.", z.object({ items: z.array(RecipientView) })) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    return c.json({ items: await listRecipients(c.env.DB, id) }, 200);
  },
);

recipients.openapi(
  defineRoute({
    method: "delete",
    path: "/v1/monitors/{id}/recipients/{recipientId}",
    operationId: "recipients.delete",
    summary: "Take an e-mail address off a monitor",
    ...MONITOR_ROUTE,
    request: { params: IdParams.extend({ recipientId: z.string() }) },
    responses: { 204: { description: "The address hears no more of this monitor." } },
  }),
  async (c) => {
    const { id, recipientId } = c.req.valid("param");
    await ownMonitor(c.env, c.var.account, id);
    await removeRecipient(c.env.DB, id, recipientId);
    return c.body(null, 204);
  },
);
