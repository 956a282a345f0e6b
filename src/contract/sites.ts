import { z } from "zod";
import { Timestamp } from "./checks.ts";

export const PROOF_METHODS = ["dns", "meta", "file", "wordpress"] as const;
export type ProofMethod = (typeof PROOF_METHODS)[number];

export const SiteView = z
  .object({
    id: z.string(),
    host: z.string(),
    token: z.string(),
    state: z
      .enum(["claimed", "proven", "lapsing", "lapsed"])
      .describe("`lapsing`: the proof still holds, but the token was gone when we last looked."),
    method: z.enum(PROOF_METHODS).nullable(),
    covers: z.array(z.string()).describe("The hosts that the proof covers. A leading dot takes in all subdomains."),
    provenUntil: Timestamp.nullable(),
    failure: z.string().nullable().describe("What was found instead of the token, when the proof was to be renewed."),
    instructions: z
      .object({ dns: z.string(), meta: z.string(), file: z.string(), wordpress: z.string() } satisfies Record<
        ProofMethod,
        z.ZodType
      >)
      .describe("What to do, for each method."),
  })
  .meta({ id: "Site" });
export type SiteView = z.infer<typeof SiteView>;
