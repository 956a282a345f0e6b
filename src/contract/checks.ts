/** Checks, links and patterns as the API shows them. Pages, exports and the command use the same shapes. */

import { z } from "zod";
import { LIMITS } from "../rules/limits.ts";
import { REASONS, type Reason, VERDICTS } from "../rules/verdict/reasons.ts";
import { DEPTHS } from "../rules/verdict/result.ts";
import { figure } from "../rules/wording.ts";
import { SUGGESTED_ON_REQUEST } from "./repair-kinds.ts";
import { OBSTACLES, type Obstacle } from "./repairs.ts";

/** Why a check holds fewer links than it might have. */
export const CUTS = {
  "page-size": `A page is larger than ${LIMITS.pageBytes / 2 ** 20} MB, and only its start was read.`,
  "page-time": "A page took too long to arrive, and only its start was read.",
  "link-count": `A page has more than ${LIMITS.links} links, and the rest were left out.`,
  quota: "The account's quota ran out, and the remaining links were left out.",
  "max-pages": "The crawl reached its limit of pages, and the links on further pages were left out.",
  "endless-paths": "Some pages look like an endless series, and the links on them were left out.",
  "sitemap-size": "A sitemap is too large, and only its start was read.",
} as const;
export type Cut = keyof typeof CUTS;

/** The commonest kinds of page that a crawl left unread. */
export type PagesLeft = { like: string; count: number }[];

export function viewCut(cut: Cut | null, pagesLeft: PagesLeft = []): { limit: Cut; message: string } | null {
  const kinds = pagesLeft.map(({ like, count }) => `${figure(count)} like ${like}`).join(", ");
  return cut && { limit: cut, message: `${CUTS[cut]}${kinds && ` Pages not read: ${kinds}`}` };
}

export const Timestamp = z.iso.datetime();

export function timestamp(time: number): string {
  return new Date(time).toISOString();
}

export function timestampOrNull(time: number | null): string | null {
  return time === null ? null : timestamp(time);
}

export { type RepairKind, SUGGESTED_ON_REQUEST } from "./repair-kinds.ts";

export const Suggestion = z
  .object({ kind: z.enum([...SUGGESTED_ON_REQUEST, "moved", "fragment"]), url: z.string() })
  .meta({ id: "Suggestion" });
export type Suggestion = z.infer<typeof Suggestion>;

const Unsuggested = z
  .object({
    kind: z.enum(SUGGESTED_ON_REQUEST),
    reason: z.enum(Object.keys(OBSTACLES) as Obstacle[]),
    why: z.string().describe("The reason in plain words."),
  })
  .meta({ id: "Unsuggested" });
export type Unsuggested = z.infer<typeof Unsuggested>;

export const LinkView = z
  .object({
    url: z.string().describe("One distinct resolved URL, fragment included."),
    inputs: z
      .array(
        z.object({
          input: z
            .string()
            .describe("As you sent it. An address with a login comes in its normal form, with no password."),
          id: z.union([z.string(), z.int()]).optional(),
        }),
      )
      .describe(
        "The entries of your `urls` that name this link. Empty for a link that was found in a page or a draft.",
      ),
    verdict: z.enum(VERDICTS),
    reason: z.enum(Object.keys(REASONS) as Reason[]),
    message: z.string().describe("The reason in plain words."),
    advice: z.string(),
    evidence: z.string().nullable().describe("How we know, when the reason alone does not say."),
    status: z.int().nullable().describe("The last HTTP status, if there was one."),
    finalUrl: z.string().describe("Where a reader ends up."),
    redirects: z.array(z.object({ url: z.string(), status: z.int() })).describe("Each address that redirected."),
    depth: z.enum(DEPTHS),
    checkedAt: Timestamp,
    cached: z.boolean().describe("Whether an earlier check's answer was used."),
    sources: z
      .array(z.object({ page: z.string(), line: z.int(), element: z.string(), label: z.string() }))
      .describe(`Where the link stands: the first ${LIMITS.sourcesPerLink} places at most.`),
    sourceCount: z.int(),
    suggestions: z.array(Suggestion).describe("Addresses to put in its place, the best first."),
    unsuggested: z.array(Unsuggested).describe("Why a repair that was asked for is not offered."),
  })
  .meta({ id: "Link" });
export type LinkView = z.infer<typeof LinkView>;

export const CheckPageView = z
  .object({
    url: z.string().describe("Where the page's redirects ended. A page with thousands of links can come in parts."),
    links: z.array(
      LinkView.pick({ url: true, verdict: true, reason: true, status: true }).extend({
        places: z.array(LinkView.shape.sources.element.omit({ page: true })),
      }),
    ),
  })
  .meta({ id: "CheckPage" });
export type CheckPageView = z.infer<typeof CheckPageView>;

export const CheckView = z
  .object({
    id: z.string(),
    state: z.enum(["running", "done", "failed", "cancelled"]),
    kind: z.enum(["page", "urls", "site", "document"]),
    target: z.string().nullable().describe("The address of the page, site or draft that was checked."),
    finalUrl: z.string().nullable().describe("The address at which it was read, after any redirects."),
    depth: z.enum(DEPTHS),
    metadata: z.record(z.string(), z.string()).describe("Your own notes on it."),
    counts: z.object({
      total: z.int(),
      pending: z.int(),
      ok: z.int(),
      broken: z.int(),
      blocked: z.int(),
      unknown: z.int(),
      skipped: z.int(),
    }),
    error: z.string().nullable().describe("Why the check failed."),
    cutShort: z
      .object({ limit: z.enum(Object.keys(CUTS) as Cut[]), message: z.string() })
      .nullable()
      .describe("The limit that kept links out of the check."),
    leftOut: z.int().describe("Links beyond a free check's allowance."),
    secondsLeft: z.int().nullable().describe("An estimate, while links are pending and one can be made."),
    createdAt: Timestamp,
    endedAt: Timestamp.nullable(),
    expiresAt: Timestamp.describe("When the check and its results are deleted."),
  })
  .meta({ id: "Check" });
export type CheckView = z.infer<typeof CheckView>;
export type Counts = CheckView["counts"];

export const RewriteView = z
  .object({
    id: z.string(),
    accountId: z.string().nullable().describe("Null for one of the operator's."),
    host: z.string().describe("The old address's host."),
    from: z.string(),
    to: z.string(),
    active: z.boolean().describe("False while its account has no current proof for the host, or is suspended."),
    createdAt: Timestamp,
  })
  .meta({ id: "Rewrite" });
export type RewriteView = z.infer<typeof RewriteView>;
