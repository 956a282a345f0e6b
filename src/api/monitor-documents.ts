import { z } from "zod";
import { MonitorPageView } from "../contract/monitors.ts";
import { invalidField, Problem } from "../contract/problem.ts";
import { editDocuments } from "../monitors/manage.ts";
import { monitorOwner } from "../monitors/owner.ts";
import type { PushedDocument } from "../monitors/store/pages.ts";
import { LIMITS } from "../rules/limits.ts";
import { DOCUMENT_FIELDS, findLinksIn } from "./document-input.ts";
import { CallersId, Flag, oneLine } from "./fields.ts";
import { MONITOR_ROUTE, ownMonitor, Search } from "./monitor-access.ts";
import { limitParameter, pageOf, SliceCursor, toPage } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonBody, jsonReply } from "./router.ts";

export const monitorDocuments = createRouter();

const A_REQUEST = { put: 100, remove: 1000 };
const TITLE_LENGTH = 300;

const ROUTE = { ...MONITOR_ROUTE, tags: ["Documents"] };
const DocumentId = CallersId.transform(String);
const Params = IdParams.extend({ documentId: CallersId.options[0].describe("Your own id for the document.") });

const Document = z.strictObject({
  ...DOCUMENT_FIELDS,
  title: z
    .string()
    .overwrite((text) => oneLine(text).slice(0, TITLE_LENGTH).toWellFormed())
    .nullish()
    .describe("Reports show it."),
});
const EXAMPLE = { url: "https://example.org/ferries", title: "Ferries", html: "<a href=/times>Times</a>" };

const Edit = z
  .strictObject({
    put: z.array(Document.extend({ id: DocumentId })).max(A_REQUEST.put, `Put at most ${A_REQUEST.put} at a time.`),
    remove: z.array(DocumentId).max(A_REQUEST.remove, `Remove at most ${A_REQUEST.remove} at a time.`),
  })
  .partial()
  .meta({ example: { put: [{ id: "post-7", ...EXAMPLE }], remove: ["post-3"] } });

async function toPushed(id: string, document: z.output<typeof Document>, field: string): Promise<PushedDocument> {
  const links = (await findLinksIn(document, field)).map(({ url, sources }) => ({
    url,
    sources: sources.map(({ page: _, ...place }) => place),
  }));
  return { id, url: document.url, title: document.title || undefined, links };
}

monitorDocuments.openapi(
  defineRoute({
    method: "put",
    path: "/v1/monitors/{id}/documents/{documentId}",
    operationId: "documents.put",
    problems: ["not-found", "over-limit"],
    summary: "Tell a monitor of a saved document",
    description:
      "Its links replace those that it had, and new ones are tested at once. Only links and labels are kept, not the HTML.",
    ...ROUTE,
    request: { params: Params, body: jsonBody(Document.meta({ example: EXAMPLE })) },
    responses: { 200: jsonReply("The document, with the problems known so far.", MonitorPageView) },
  }),
  async (c) => {
    const { id, documentId } = c.req.valid("param");
    const monitor = await ownMonitor(c.env, c.var.account, id);
    const put = [await toPushed(documentId, c.req.valid("json"), "html")];
    const [document] = await editDocuments(c.env, monitor, { put, remove: [] });
    return c.json(document as MonitorPageView, 200);
  },
);

monitorDocuments.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}/documents/{documentId}",
    operationId: "documents.get",
    summary: "Read a document's problems",
    description: "For all of its links, list the monitor's links with `documentId`.",
    ...ROUTE,
    request: { params: Params },
    responses: { 200: jsonReply("The document.", MonitorPageView) },
  }),
  async (c) => {
    const { id, documentId } = c.req.valid("param");
    await ownMonitor(c.env, c.var.account, id);
    const document = await monitorOwner(c.env, id).findDocument(documentId);
    if (!document) throw new Problem("not-found", "This monitor has no document with this id.");
    return c.json(document, 200);
  },
);

monitorDocuments.openapi(
  defineRoute({
    method: "delete",
    path: "/v1/monitors/{id}/documents/{documentId}",
    operationId: "documents.delete",
    summary: "Tell a monitor of a deleted document",
    description: "Links that stand nowhere else are no longer watched.",
    ...ROUTE,
    request: { params: Params },
    responses: { 204: { description: "The monitor has no such document now, whether it had or not." } },
  }),
  async (c) => {
    const { id, documentId } = c.req.valid("param");
    await editDocuments(c.env, await ownMonitor(c.env, c.var.account, id), { put: [], remove: [documentId] });
    return c.body(null, 204);
  },
);

monitorDocuments.openapi(
  defineRoute({
    method: "post",
    path: "/v1/monitors/{id}/documents",
    operationId: "documents.edit",
    isRepeatable: true,
    problems: ["over-limit"],
    summary: "Put and remove many documents",
    description: `All of it happens, or none. The documents have at most ${LIMITS.links} links between them. An id in both lists is put.`,
    ...ROUTE,
    request: { params: IdParams, body: jsonBody(Edit) },
    responses: {
      200: jsonReply("The documents that were put, in order.", z.object({ items: z.array(MonitorPageView) })),
    },
  }),
  async (c) => {
    const monitor = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    const { put: documents = [], remove = [] } = c.req.valid("json");
    const put: PushedDocument[] = [];
    let linkCount = 0;
    for (const [index, document] of documents.entries()) {
      const pushed = await toPushed(document.id, document, `put[${index}].html`);
      linkCount += pushed.links.length;
      if (linkCount > LIMITS.links) throw invalidField("put", `These have over ${LIMITS.links} links. Send fewer.`);
      put.push(pushed);
    }
    return c.json({ items: await editDocuments(c.env, monitor, { put, remove }) }, 200);
  },
);

monitorDocuments.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}/documents",
    operationId: "documents.list",
    summary: "List a monitor's documents, those with most problems first",
    ...ROUTE,
    request: {
      params: IdParams,
      query: z.object({
        withProblems: Flag.describe("`true` leaves the other documents out."),
        search: Search,
        limit: limitParameter(100),
        cursor: SliceCursor,
      }),
    },
    responses: { 200: jsonReply("Some of its documents.", pageOf(MonitorPageView)) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    const { cursor: after, ...query } = c.req.valid("query");
    return c.json(toPage(await monitorOwner(c.env, id).listPages({ ...query, documentsOnly: true, after })), 200);
  },
);
