import { z } from "zod";
import { DecisionView, REPORT_STATES, ReportView } from "../../contract/admin.ts";
import { timestamp, timestampOrNull } from "../../contract/checks.ts";
import { decideReport, listReports, type Report } from "../../do-not-crawl/review.ts";
import { FOR_OPERATOR } from "../auth.ts";
import { optionalParameter, word } from "../fields.ts";
import { pageOf, readPage, TimeCursor } from "../paging.ts";
import { defineRoute } from "../route.ts";
import { createRouter, IdParams, jsonReply } from "../router.ts";
import { limit } from "./fields.ts";

export const adminReports = createRouter();

const DECISIONS = [
  { verb: "approve", state: "approved", summary: "Approve a report: list all that it asks for" },
  { verb: "reject", state: "rejected", summary: "Reject a report: leave open what was held for review" },
] as const;

function viewReport({ createdAt, handledAt, ...report }: Report): ReportView {
  return { ...report, createdAt: timestamp(createdAt), handledAt: timestampOrNull(handledAt) };
}

adminReports.openapi(
  defineRoute({
    method: "get",
    path: "/admin/reports",
    operationId: "admin.reports.list",
    summary: "List do-not-crawl reports",
    ...FOR_OPERATOR,
    request: { query: z.object({ state: optionalParameter(word(REPORT_STATES)), limit, cursor: TimeCursor }) },
    responses: { 200: jsonReply("Newest first.", pageOf(ReportView)) },
  }),
  async (c) => {
    const { state, ...paging } = c.req.valid("query");
    const { items, next } = await readPage(
      paging,
      (range) => listReports(c.env.DB, { ...range, state }),
      ({ createdAt, id }) => [createdAt, id],
    );
    return c.json({ items: items.map(viewReport), next }, 200);
  },
);

for (const { verb, state, summary } of DECISIONS) {
  adminReports.openapi(
    defineRoute({
      method: "post",
      path: `/admin/reports/{id}/${verb}`,
      operationId: `admin.reports.${verb}`,
      problems: ["conflict"],
      summary,
      ...FOR_OPERATOR,
      request: { params: IdParams },
      responses: { 200: jsonReply(`The report is ${state}.`, DecisionView) },
    }),
    async (c) => {
      const { report, isMailed } = await decideReport(c.env, c.req.valid("param").id, state);
      return c.json({ report: viewReport(report), mailed: isMailed }, 200);
    },
  );
}
