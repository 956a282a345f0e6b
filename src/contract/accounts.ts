/** An account and its keys as the API shows them. The command uses the same shapes. */

import { z } from "zod";
import { Timestamp } from "./checks.ts";

const Use = z.object({ used: z.int(), quota: z.int() });

export const AccountView = z
  .object({
    id: z.string(),
    name: z.string(),
    suspended: z.boolean(),
    createdAt: Timestamp,
    dailyLinks: Use.extend({ resetsAt: Timestamp }),
    storedLinks: Use,
  })
  .meta({ id: "Account" });
export type AccountView = z.infer<typeof AccountView>;

export const KeyView = z
  .object({ id: z.string(), name: z.string(), ending: z.string(), createdAt: Timestamp })
  .meta({ id: "Key" });
export type KeyView = z.infer<typeof KeyView>;
