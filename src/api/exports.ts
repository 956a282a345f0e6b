import { z } from "zod";
import { exportCheck } from "../checks/export.ts";
import { FORMAT_NAMES, FORMATS } from "../contract/formats/formats.ts";
import { FOR_READERS, readableCheck } from "./check-access.ts";
import { optionalParameter, VerdictFilter, word } from "./fields.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams } from "./router.ts";

export const exportRoutes = createRouter();

exportRoutes.openapi(
  defineRoute({
    method: "get",
    path: "/v1/checks/{id}/export",
    operationId: "checks.export",
    summary: "Download a check's results",
    description: "Problems come first. While the check runs, these are the links that have a verdict so far.",
    tags: ["Checks"],
    ...FOR_READERS,
    request: {
      params: IdParams,
      query: z.object({
        format: optionalParameter(word(FORMAT_NAMES)).describe("`csv` by default."),
        verdict: VerdictFilter,
      }),
    },
    responses: {
      200: {
        description: "The results as a file.",
        content: Object.fromEntries(Object.values(FORMATS).map(({ mediaType }) => [mediaType, { schema: {} }])),
      },
    },
  }),
  async (c) => {
    const { format = "csv", verdict } = c.req.valid("query");
    return exportCheck(c.env, await readableCheck(c, c.req.valid("param").id), format, { verdicts: verdict });
  },
);
