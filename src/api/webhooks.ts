import { z } from "zod";
import { Timestamp, timestamp, timestampOrNull } from "../contract/checks.ts";
import { LINK_NOTICES, NOTICE_TYPES, TEST_TYPE } from "../notices/changes.ts";
import { CHALLENGE_PARAMETER } from "../notices/webhooks/challenge.ts";
import { type Delivery, listDeliveries } from "../notices/webhooks/outbox.ts";
import { testWebhook } from "../notices/webhooks/test-delivery.ts";
import {
  createWebhook,
  deleteWebhook,
  enableWebhook,
  listWebhooks,
  ownWebhook,
  type Webhook,
} from "../notices/webhooks/webhooks.ts";
import { provenScopes } from "../proofs/proven.ts";
import { withoutFragment } from "../rules/address/address.ts";
import { FOR_CUSTOMERS } from "./auth.ts";
import { PageAddress } from "./check-input.ts";
import { word } from "./fields.ts";
import { cursorParameter, limitParameter, pageOf, readPage } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonBody, jsonReply } from "./router.ts";
import { WebhookEvent } from "./webhook-events.ts";

export const webhooks = createRouter();

const tags = ["Webhooks"];

export const NewWebhook = z
  .strictObject({
    url: PageAddress.refine(
      (url) => !(URL.parse(url)?.username || URL.parse(url)?.password),
      "Leave out the user name and password: we send no credentials. The signature shows that a request is ours.",
    ).transform(withoutFragment),
    events: z
      .array(word(NOTICE_TYPES))
      .min(1, "Name at least one event, or leave the field out to get all.")
      .max(100)
      .optional()
      .transform((named) => NOTICE_TYPES.filter((type) => named?.includes(type) ?? true))
      .describe("All by default."),
  })
  .meta({ example: { url: "https://example.org/hooks/doorknock", events: LINK_NOTICES } });

const WebhookView = z
  .object({
    id: z.string(),
    url: z.string(),
    events: z.array(z.enum(NOTICE_TYPES)),
    state: z.enum(["active", "failing", "disabled"]),
    failingSince: Timestamp.nullable(),
    disabledReason: z.string().nullable(),
    createdAt: Timestamp,
  })
  .meta({ id: "Webhook" });

const DeliveryView = z
  .object({
    id: z.string().describe("Sent as `webhook-id`, the same in every attempt."),
    state: z.enum(["pending", "delivered", "failed"]),
    attempts: z.int(),
    status: z.int().nullable().describe("The HTTP status of the last attempt."),
    error: z.string().nullable().describe("Why the last attempt failed."),
    createdAt: Timestamp,
    lastAttemptAt: Timestamp.nullable(),
    nextAttemptAt: Timestamp.nullable().describe("At the earliest."),
    payload: WebhookEvent,
  })
  .meta({ id: "Delivery" });

export function viewWebhook(webhook: Webhook): z.infer<typeof WebhookView> {
  const { id, url, events, failingSince, disabledReason } = webhook;
  const health = failingSince === null ? "active" : "failing";
  return {
    id,
    url,
    events,
    state: disabledReason === null ? health : "disabled",
    failingSince: timestampOrNull(failingSince),
    disabledReason,
    createdAt: timestamp(webhook.createdAt),
  };
}

export function viewDelivery(delivery: Delivery, webhook: Webhook): z.infer<typeof DeliveryView> {
  const { id, state, attempts, status, error, attemptedAt } = delivery;
  const isComing = state === "pending" && webhook.disabledReason === null;
  return {
    id,
    state,
    attempts,
    status,
    error,
    createdAt: timestamp(delivery.createdAt),
    lastAttemptAt: timestampOrNull(attemptedAt),
    nextAttemptAt: isComing ? timestamp(Math.max(delivery.dueAt, webhook.pausedUntil)) : null,
    payload: JSON.parse(delivery.body),
  };
}

webhooks.openapi(
  defineRoute({
    method: "post",
    path: "/v1/webhooks",
    operationId: "webhooks.create",
    problems: ["conflict"],
    summary: "Add a webhook",
    description: `The address first gets a GET with \`?${CHALLENGE_PARAMETER}=<token>\`, and must answer with the token.`,
    tags,
    ...FOR_CUSTOMERS,
    request: { body: jsonBody(NewWebhook) },
    responses: {
      201: jsonReply("`secret` is shown only this once.", WebhookView.extend({ secret: z.string() })),
    },
  }),
  async (c) => {
    const proven = await provenScopes(c.env.DB, c.var.account.id, Date.now());
    const webhook = await createWebhook(c.env, c.var.account.id, c.req.valid("json"), proven);
    return c.json({ ...viewWebhook(webhook), secret: webhook.secret }, 201);
  },
);

webhooks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/webhooks",
    operationId: "webhooks.list",
    summary: "List your webhooks",
    tags,
    ...FOR_CUSTOMERS,
    responses: {
      200: jsonReply("Your webhooks, without their secrets.", z.object({ items: z.array(WebhookView) })),
    },
  }),
  async (c) => c.json({ items: (await listWebhooks(c.env.DB, c.var.account.id)).map(viewWebhook) }, 200),
);

webhooks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/webhooks/{id}",
    operationId: "webhooks.get",
    summary: "Read a webhook",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 200: jsonReply("The webhook, without its secret.", WebhookView) },
  }),
  async (c) => c.json(viewWebhook(await ownWebhook(c.env.DB, c.var.account.id, c.req.valid("param").id)), 200),
);

webhooks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/webhooks/{id}/deliveries",
    operationId: "webhooks.deliveries",
    summary: "List a webhook's deliveries, newest first",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams, query: z.object({ limit: limitParameter(100), cursor: cursorParameter(z.int()) }) },
    responses: { 200: jsonReply("A page of deliveries.", pageOf(DeliveryView)) },
  }),
  async (c) => {
    const webhook = await ownWebhook(c.env.DB, c.var.account.id, c.req.valid("param").id);
    const { items, next } = await readPage(
      c.req.valid("query"),
      ({ limit, after }) => listDeliveries(c.env.DB, webhook.id, { limit, before: after }),
      (delivery) => delivery.noticeId,
    );
    return c.json({ items: items.map((delivery) => viewDelivery(delivery, webhook)), next }, 200);
  },
);

webhooks.openapi(
  defineRoute({
    method: "post",
    path: "/v1/webhooks/{id}/enable",
    operationId: "webhooks.enable",
    summary: "Resume a failing or disabled webhook",
    description: "The address is challenged again. The secret stays, and what was not delivered is sent again.",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 200: jsonReply("The webhook is active.", WebhookView) },
  }),
  async (c) => {
    const proven = await provenScopes(c.env.DB, c.var.account.id, Date.now());
    return c.json(viewWebhook(await enableWebhook(c.env, c.var.account.id, c.req.valid("param").id, proven)), 200);
  },
);

webhooks.openapi(
  defineRoute({
    method: "post",
    path: "/v1/webhooks/{id}/test",
    operationId: "webhooks.test",
    problems: ["conflict"],
    summary: "Send a webhook a test message",
    description: `It is signed like any other, has the type \`${TEST_TYPE}\`, and is listed among the deliveries.`,
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 202: jsonReply("The delivery's id.", z.object({ id: z.string() })) },
  }),
  async (c) => c.json({ id: await testWebhook(c.env, c.var.account.id, c.req.valid("param").id) }, 202),
);

webhooks.openapi(
  defineRoute({
    method: "delete",
    path: "/v1/webhooks/{id}",
    operationId: "webhooks.delete",
    summary: "Delete a webhook",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 204: { description: "Nothing more is sent to it." } },
  }),
  async (c) => {
    await deleteWebhook(c.env, c.var.account.id, c.req.valid("param").id);
    return c.body(null, 204);
  },
);
