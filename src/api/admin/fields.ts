/** What the operator's routes have in common. */

import { z } from "zod";
import { TypedHost } from "../fields.ts";
import { limitParameter } from "../paging.ts";

export const limit = limitParameter(500);
export const HostParams = z.object({ host: TypedHost });
export const HostWithNote = z.strictObject({ host: TypedHost, note: z.string().trim().max(500).optional() });

export const PlanName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z\d][a-z\d-]{0,39}$/, "Give up to 40 letters, digits and hyphens.")
  .meta({ example: "agency" });
