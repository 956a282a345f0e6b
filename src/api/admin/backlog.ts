import { readCheckBacklog } from "../../checks/backlog.ts";
import { BacklogView } from "../../contract/admin.ts";
import { timestampOrNull } from "../../contract/checks.ts";
import { countGatesBehind } from "../../do-not-crawl/push.ts";
import { countReportsInReview } from "../../do-not-crawl/review.ts";
import { countUnsentMail } from "../../mail/delivery.ts";
import { isStopped } from "../../probe/stop.ts";
import { FOR_OPERATOR } from "../auth.ts";
import { defineRoute } from "../route.ts";
import { createRouter, jsonReply } from "../router.ts";

export const backlog = createRouter();

backlog.openapi(
  defineRoute({
    method: "get",
    path: "/admin/backlog",
    operationId: "admin.backlog",
    summary: "See what work is waiting",
    ...FOR_OPERATOR,
    responses: { 200: jsonReply("The backlog at this moment.", BacklogView) },
  }),
  async (c) => {
    const { DB: db } = c.env;
    const [stopped, checks, mail, reportsInReview, gatesBehind] = await Promise.all([
      isStopped(db),
      readCheckBacklog(c.env),
      countUnsentMail(db),
      countReportsInReview(db),
      countGatesBehind(db),
    ]);
    const oldestUnsentMailAt = timestampOrNull(mail.oldestAt);
    return c.json(
      { stopped, ...checks, unsentMails: mail.count, oldestUnsentMailAt, reportsInReview, gatesBehind },
      200,
    );
  },
);
