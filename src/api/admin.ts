import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { createAccount } from "../accounts/accounts.ts";
import { Name } from "./account.ts";
import { FOR_ADMIN } from "./auth.ts";
import { createRouter, jsonBody, jsonReply, REFUSALS } from "./router.ts";

export const admin = createRouter();

const Quotas = z.strictObject({ dailyLinks: z.int().min(0), storedLinks: z.int().min(0) }).partial();

admin.openapi(
  createRoute({
    method: "post",
    path: "/admin/accounts",
    summary: "Create an account",
    tags: ["Operator"],
    ...FOR_ADMIN,
    request: { body: jsonBody(z.strictObject({ name: Name, quotas: Quotas.optional() })) },
    responses: {
      201: jsonReply("`apiKey` is shown only this once.", z.object({ id: z.string(), apiKey: z.string() })),
      ...REFUSALS,
    },
  }),
  async (c) => {
    const { name, quotas } = c.req.valid("json");
    const { id, key } = await createAccount(c.env.DB, name, quotas);
    return c.json({ id, apiKey: key.secret }, 201);
  },
);
