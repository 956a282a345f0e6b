import { z } from "zod";
import { Scopes } from "../contract/admin.ts";
import { fileReport, MESSAGE_LENGTH, REPORTS_A_DAY } from "../do-not-crawl/reports.ts";
import { TypedMailAddress } from "../mail/address.ts";
import { TypedHost } from "./fields.ts";
import { defineRoute } from "./route.ts";
import { createRouter, jsonBody, jsonReply } from "./router.ts";
import { refuseCrossSite, visitorOf } from "./visitor.ts";

export const doNotCrawl = createRouter();

export const ReportInput = z.strictObject({
  host: TypedHost,
  email: TypedMailAddress.meta({ description: "Used only for the answer.", example: "webmaster@example.org" }),
  message: z
    .string()
    // A form counts a line break as one character, and sends it as two.
    .overwrite((text) => text.replaceAll("\r\n", "\n").trim())
    .max(MESSAGE_LENGTH, `Keep the message within ${MESSAGE_LENGTH} characters.`)
    .optional()
    .describe("For the operator."),
});

const FiledReportView = z.object({
  state: z.enum(["listed", "review"]).describe("`review` when any of it waits for the operator."),
  host: z.string().describe("As it was understood."),
  held: Scopes.describe("What waits."),
});

doNotCrawl.openapi(
  defineRoute({
    method: "post",
    path: "/v1/do-not-crawl",
    operationId: "doNotCrawl.report",
    problems: ["forbidden", "over-limit"],
    summary: "Stop all requests to a host and its subdomains",
    description: `Needs no key, and takes effect at once. What a customer has proven control of, or the operator has protected, waits for review. One visitor can send ${REPORTS_A_DAY} reports a day.`,
    tags: ["Site owners"],
    middleware: refuseCrossSite,
    request: { body: jsonBody(ReportInput) },
    responses: { 200: jsonReply("The report is filed.", FiledReportView) },
  }),
  async (c) => c.json(await fileReport(c.env, { ...c.req.valid("json"), visitor: await visitorOf(c) }), 200),
);
