/** What a webhook is sent, for the API's description. */

import type { RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { CheckView, LinkView, Timestamp } from "../contract/checks.ts";
import { MonitorView } from "../contract/monitors.ts";
import { type NoticeType, TEST_TYPE } from "../notices/changes.ts";
import { MESSAGE_LIMIT } from "../notices/webhooks/messages.ts";

const monitor = MonitorView.pick({ id: true, name: true, target: true, metadata: true, reportUrl: true }).meta({
  id: "MonitorMention",
});

const LinkChanges = z
  .object({
    monitor,
    links: z
      .array(LinkView.pick({ url: true, reason: true, status: true }).extend({ changedAt: Timestamp }))
      .describe(`Links that change together travel together, ${MESSAGE_LIMIT.count} at most.`),
  })
  .meta({ id: "LinkChanges" });

const Site = z.object({ siteId: z.string(), host: z.string() });

const EVENTS: Record<NoticeType | typeof TEST_TYPE, { summary: string; data: z.ZodType }> = {
  "link.broken": { summary: "A link to your own proven host is broken, from its first failure.", data: LinkChanges },
  "link.dead": { summary: "A link has been broken in three tests, at least 3 days apart.", data: LinkChanges },
  "link.unreachable": { summary: "A link has given no answer in three such tests.", data: LinkChanges },
  "link.recovered": { summary: "A link that one of those three told of works again.", data: LinkChanges },
  "source.unreadable": {
    summary: "The page or site that a monitor watches cannot be read.",
    data: z.object({ monitor, target: z.string(), error: z.string() }),
  },
  "source.readable": { summary: "It can be read again.", data: z.object({ monitor, target: z.string() }) },
  "proof.lapsing": {
    summary: "A site's token is gone. The proof holds until `provenUntil`.",
    data: Site.extend({ provenUntil: Timestamp, failure: z.string().nullable() }),
  },
  "proof.lapsed": { summary: "A site's proof has ended, and its crawls have stopped.", data: Site },
  "check.finished": { summary: "A check that you started has ended.", data: z.object({ check: CheckView }) },
  [TEST_TYPE]: { summary: "You asked for a test message.", data: z.object({}) },
};

const PAYLOADS = Object.entries(EVENTS).map(([type, { summary, data }]) => {
  const id = `${type.replace(/(?:^|\.)(\w)/g, (_, letter: string) => letter.toUpperCase())}Event`;
  return { type, summary, schema: z.object({ type: z.literal(type), timestamp: Timestamp, data }).meta({ id }) };
});

export const WebhookEvent = z.union(PAYLOADS.map(({ schema }) => schema)).meta({ id: "WebhookEvent" });

const Signature = z.object({
  "webhook-id": z.string().describe("The same in every attempt, so that you can drop a repeat."),
  "webhook-timestamp": z.string().describe("When this attempt was signed, in seconds since 1970."),
  "webhook-signature": z.string().describe("`v1,` and the signature, as Standard Webhooks has it."),
});

export const WEBHOOK_OPERATIONS: RouteConfig[] = PAYLOADS.map(({ type, summary, schema }) => ({
  method: "post",
  path: type,
  operationId: `on.${type}`,
  summary,
  request: { headers: Signature, body: { required: true, content: { "application/json": { schema } } } },
  responses: { "2XX": { description: "You have taken it. After anything else it is sent again." } },
}));
