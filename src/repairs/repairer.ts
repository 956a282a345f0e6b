import type { Check } from "../checks/check.ts";
import type { ErrandContext } from "../jobs.ts";
import type { Errand } from "../probe/gate.ts";
import type { Repair } from "../rules/repairs.ts";
import type { Result } from "../rules/result.ts";

/** A link whose repair takes requests. */
export interface OpenLink {
  url: string;
  result: Result;
  citedAt: number | null;
}

/** What a repairer works with for the length of one errand. */
export interface RepairContext extends ErrandContext {
  check: Check;
  errand: Errand;
}

/** Is given an errand's links one at a time, in the order of their URLs. Null when it has nothing to say of one. */
export interface Repairer {
  repair(link: OpenLink): Promise<Repair | null>;
}
