import type { Repair } from "../contract/repairs.ts";
import type { Result } from "../rules/verdict/result.ts";

/** A link whose repair takes requests. */
export interface OpenLink {
  url: string;
  result: Result;
  citedAt: number | null;
}

/** Is given links one at a time, in the order of their URLs. Null when it has nothing to say of one. */
export interface Repairer {
  repair(link: OpenLink): Promise<Repair | null>;
}
