import { z } from "zod";
import { listPlans, savePlan } from "../../accounts/plans.ts";
import { PlanView } from "../../contract/accounts.ts";
import { log } from "../../platform/log.ts";
import { FOR_OPERATOR } from "../auth.ts";
import { defineRoute } from "../route.ts";
import { createRouter, jsonBody, jsonReply } from "../router.ts";
import { PlanName } from "./fields.ts";

export const adminPlans = createRouter();

adminPlans.openapi(
  defineRoute({
    method: "get",
    path: "/admin/plans",
    operationId: "admin.plans.list",
    summary: "List the plans",
    ...FOR_OPERATOR,
    responses: {
      200: jsonReply("The smallest first.", z.object({ items: z.array(PlanView), next: z.null() })),
    },
  }),
  async (c) => c.json({ items: await listPlans(c.env.DB), next: null }, 200),
);

adminPlans.openapi(
  defineRoute({
    method: "put",
    path: "/admin/plans/{name}",
    operationId: "admin.plans.put",
    summary: "Add or change a plan",
    description: "Every account on it gets its quotas. Accounts that people make themselves are on `starter`.",
    ...FOR_OPERATOR,
    request: {
      params: z.object({ name: PlanName }),
      body: jsonBody(
        z
          .strictObject(PlanView.omit({ name: true }).shape)
          .meta({ example: { dailyLinks: 200_000, storedLinks: 1_000_000, monitors: 100, people: 100 } }),
      ),
    },
    responses: { 200: jsonReply("The plan.", PlanView) },
  }),
  async (c) => {
    const plan = { ...c.req.valid("param"), ...c.req.valid("json") };
    await savePlan(c.env.DB, plan);
    log("plan-saved", plan);
    return c.json(plan, 200);
  },
);
