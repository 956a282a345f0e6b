import { z } from "zod";
import { requireQuota } from "../accounts/accounts.ts";
import { claimFor } from "../accounts/key-limits.ts";
import { type Terms, viewCheck } from "../checks/check.ts";
import { type Draft, toDraft } from "../checks/draft.ts";
import { listArrivals, MOST_LINKS_A_PAGE, waitForEnd } from "../checks/read.ts";
import { findRepeat, type Subject, startCheck } from "../checks/start.ts";
import { CheckView, LinkView } from "../contract/checks.ts";
import { sha256 } from "../platform/ids.ts";
import { requireProof } from "../proofs/proven.ts";
import { FOR_SITES } from "./auth.ts";
import { ownCheck } from "./check-access.ts";
import { exactlyOne, SUBJECT_FIELDS, subjectsIn, TERMS_FIELDS } from "./check-input.ts";
import { DOCUMENT_FIELDS, findLinksIn } from "./document-input.ts";
import { Metadata, WaitMs } from "./fields.ts";
import { IdempotencyHeader } from "./idempotency.ts";
import { pageOf, toPage } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, jsonBody, jsonReply } from "./router.ts";

export const newCheck = createRouter();

const NewCheck = z
  .strictObject({
    ...SUBJECT_FIELDS,
    document: z
      .strictObject(DOCUMENT_FIELDS)
      .optional()
      .describe("Checks the links in a draft. Its `url` is not requested, and only links and labels are kept."),
    ...TERMS_FIELDS,
    metadata: Metadata.optional(),
  })
  .meta({ example: { page: "https://example.org/" } });

const StartedCheck = CheckView.extend({
  results: pageOf(LinkView)
    .optional()
    .describe(`With \`wait\`: the first ${MOST_LINKS_A_PAGE} results. Pass \`next\` to the check's \`/results\`.`),
}).meta({ id: "StartedCheck" });

/** Keys outlive releases, so the hash must not follow the default depth, or anything else that we derive. */
function hashRequest(subject: Subject | Draft, terms: Terms, { depth }: { depth?: unknown }): Promise<string> {
  const links =
    subject.kind === "urls" || subject.kind === "document"
      ? subject.links.map(({ url, citedAt, inputs, sources }) => ({ url, citedAt, sources, id: inputs?.[0]?.id }))
      : undefined;
  const asked = { ...subject, links, isSchemeGuessed: undefined };
  return sha256(JSON.stringify([asked, { ...terms, depth: depth ? terms.depth : "status" }]));
}

newCheck.openapi(
  defineRoute({
    method: "post",
    path: "/v1/checks",
    operationId: "checks.create",
    // A check is stored together with its Idempotency-Key, and a repeat is answered with its present state.
    isRepeatable: true,
    problems: ["proof-needed", "over-limit", "idempotency-mismatch"],
    summary: "Start a check",
    description:
      "Give one of `page`, `urls`, `site` and `document`. With `wait`, a small check's results come in the same reply.",
    tags: ["Checks"],
    ...FOR_SITES,
    request: {
      query: z.object({ wait: WaitMs.describe("Seconds to wait for the check to end.") }),
      headers: IdempotencyHeader,
      body: jsonBody(NewCheck),
    },
    responses: {
      200: jsonReply("The check ended within `wait`.", StartedCheck),
      202: jsonReply("The check has started.", StartedCheck),
    },
  }),
  async (c) => {
    const { account } = c.var;
    const { page, urls, site, document, ...asked } = c.req.valid("json");
    const draft = document && toDraft(document, await findLinksIn(document, "document.html"), asked.exclude);
    const subject = exactlyOne<Subject | Draft>({ ...subjectsIn({ page, urls, site }), document: draft });
    const terms = { ...asked, ...claimFor(account.key, subject) };
    const key = c.req.valid("header")["idempotency-key"];
    const idempotency =
      key === undefined ? undefined : { key, requestHash: await hashRequest(subject, terms, await c.req.json()) };
    let id = idempotency && (await findRepeat(c.env.DB, account.id, idempotency));
    if (!id) {
      if (subject.kind === "site") await requireProof(c.env, account.id, subject.target);
      requireQuota(account, "links" in subject ? new Set(subject.links.map((link) => link.url)).size : 1, Date.now());
      id = await startCheck(c.env, { accountId: account.id, subject, terms, idempotency });
    }

    c.header("location", `/v1/checks/${id}`);
    const { wait: waitMs } = c.req.valid("query");
    const check = await waitForEnd(c.env, await ownCheck(c.env, account, id), waitMs);
    if (waitMs === undefined) return c.json(viewCheck(check, Date.now()), 202);
    const results = toPage(await listArrivals(c.env, check, { limit: MOST_LINKS_A_PAGE }));
    const view = { ...viewCheck(check, Date.now()), results };
    return check.state === "running" ? c.json(view, 202) : c.json(view, 200);
  },
);
