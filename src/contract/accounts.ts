/** An account and its keys as the API shows them. The command uses the same shapes. */

import { z } from "zod";
import { Timestamp } from "./checks.ts";
import { MONITOR_LIMITS } from "./monitors.ts";

const Use = z.object({ used: z.int(), quota: z.int() });

export const AccountView = z
  .object({
    id: z.string(),
    name: z.string(),
    suspended: z.boolean(),
    plan: z.string().nullable().describe("Null for an account that the operator gave quotas of its own."),
    createdAt: Timestamp,
    dailyLinks: Use.extend({ resetsAt: Timestamp }),
    storedLinks: Use,
  })
  .meta({ id: "Account" });
export type AccountView = z.infer<typeof AccountView>;

export const KeyView = z
  .object({
    id: z.string(),
    name: z.string(),
    ending: z.string().describe("The secret's last characters."),
    readOnly: z.boolean(),
    site: z.string().nullable().describe("The host that it is limited to."),
    createdAt: Timestamp,
  })
  .meta({ id: "Key" });
export type KeyView = z.infer<typeof KeyView>;

export const PlanView = z
  .object({
    name: z.string(),
    dailyLinks: z.int().min(0),
    storedLinks: z.int().min(0),
    monitors: z.int().min(0).max(MONITOR_LIMITS.monitorsPerAccount).describe("The app calls them sites."),
    people: z.int().min(1).max(1000).describe("Owners, members, guests and those who are invited."),
  })
  .meta({ id: "Plan" });
export type PlanView = z.infer<typeof PlanView>;
