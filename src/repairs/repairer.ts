import type { Check } from "../checks/check.ts";
import type { Repair } from "../contract/repairs.ts";
import type { ErrandContext } from "../jobs.ts";
import type { Result } from "../rules/verdict/result.ts";
import type { RepairErrand } from "./plan.ts";

/** A link whose repair takes requests. */
export interface OpenLink {
  url: string;
  result: Result;
  citedAt: number | null;
}

/** What a repairer works with for the length of one errand. */
export interface RepairContext extends ErrandContext {
  check: Check;
  errand: RepairErrand;
}

/** Is given an errand's links one at a time, in the order of their URLs. Null when it has nothing to say of one. */
export interface Repairer {
  repair(link: OpenLink): Promise<Repair | null>;
}
