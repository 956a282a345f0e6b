import { z } from "zod";
import { reportUrl } from "../checks/shares.ts";
import { FREE } from "../free-checks/allowance.ts";
import { startFreeCheck } from "../free-checks/start.ts";
import { CheckedPage, TERMS_FIELDS } from "./check-input.ts";
import { defineRoute } from "./route.ts";
import { createRouter, jsonBody, jsonReply } from "./router.ts";
import { refuseCrossSite, visitorOf } from "./visitor.ts";

export const freeChecks = createRouter();

export const FreeCheckInput = z
  .strictObject({ page: CheckedPage.describe("Checks the links on this page."), depth: TERMS_FIELDS.depth })
  .meta({ example: { page: "https://example.org/" } });

freeChecks.openapi(
  defineRoute({
    method: "post",
    path: "/v1/free-checks",
    operationId: "freeChecks.create",
    problems: ["forbidden", "over-limit"],
    summary: "Start a free check",
    description:
      `One page and up to ${FREE.links} of its links, once a day for each visitor. Read it as any other check, ` +
      "with no key. Over a limit the reply is 429, and its `limit` is `visitor`, `tries`, `host` or `service`.",
    tags: ["Checks"],
    middleware: refuseCrossSite,
    request: { body: jsonBody(FreeCheckInput) },
    responses: {
      202: jsonReply(
        "The check has started.",
        z.object({ id: z.string(), report: z.string().describe("The report page's address.") }),
      ),
    },
  }),
  async (c) => {
    const now = Date.now();
    const id = await startFreeCheck(c.env, { ...c.req.valid("json"), visitor: await visitorOf(c, now), now });
    return c.json({ id, report: reportUrl(c.env.PUBLIC_URL, id) }, 202, { location: `/v1/checks/${id}` });
  },
);
