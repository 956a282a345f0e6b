import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { PROOF_METHODS, SiteView } from "../contract/sites.ts";
import { stopUnprovenCrawls } from "../crawls/plugin.ts";
import { requireHost } from "../do-not-crawl/require-host.ts";
import { verifySite } from "../proofs/proofs.ts";
import { claimSite, deleteSite, listSites, ownSite, viewSite } from "../proofs/sites.ts";
import { FOR_CUSTOMERS } from "./auth.ts";
import { TypedHost, word } from "./fields.ts";
import { cursorParameter, limitParameter, pageOf, readPage } from "./paging.ts";
import { createRouter, IdParams, jsonBody, jsonReply, REFUSALS } from "./router.ts";

export const sites = createRouter();

const tags = ["Sites"];

sites.openapi(
  createRoute({
    method: "post",
    path: "/v1/sites",
    summary: "Claim a host",
    description:
      "Put the token in place as `instructions` say, then verify. Claiming a host again gives the same site.",
    tags,
    ...FOR_CUSTOMERS,
    request: {
      body: jsonBody(z.strictObject({ host: TypedHost })),
    },
    responses: { 201: jsonReply("The site, with its token.", SiteView), ...REFUSALS },
  }),
  async (c) => {
    const host = requireHost(c.req.valid("json").host);
    return c.json(viewSite(await claimSite(c.env.DB, c.var.account.id, host), Date.now()), 201);
  },
);

sites.openapi(
  createRoute({
    method: "post",
    path: "/v1/sites/{id}/verify",
    summary: "Prove control of a host",
    description: "Looks for the token now. If it is not there, the problem says what was found instead.",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams, body: jsonBody(z.strictObject({ method: word(PROOF_METHODS) })) },
    responses: { 200: jsonReply("The site is proven.", SiteView), ...REFUSALS },
  }),
  async (c) => {
    const site = await ownSite(c.env.DB, c.var.account.id, c.req.valid("param").id);
    await verifySite(c.env, site, c.req.valid("json").method);
    return c.json(viewSite(await ownSite(c.env.DB, site.accountId, site.id), Date.now()), 200);
  },
);

sites.openapi(
  createRoute({
    method: "get",
    path: "/v1/sites",
    summary: "List your sites",
    tags,
    ...FOR_CUSTOMERS,
    request: { query: z.object({ limit: limitParameter(500), cursor: cursorParameter(z.string()) }) },
    responses: { 200: jsonReply("A page of sites.", pageOf(SiteView)), ...REFUSALS },
  }),
  async (c) => {
    const { items, next } = await readPage(
      c.req.valid("query"),
      (range) => listSites(c.env.DB, c.var.account.id, range),
      (site) => site.host,
    );
    return c.json({ items: items.map((site) => viewSite(site, Date.now())), next }, 200);
  },
);

sites.openapi(
  createRoute({
    method: "get",
    path: "/v1/sites/{id}",
    summary: "Read a site",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 200: jsonReply("The site.", SiteView), ...REFUSALS },
  }),
  async (c) => c.json(viewSite(await ownSite(c.env.DB, c.var.account.id, c.req.valid("param").id), Date.now()), 200),
);

sites.openapi(
  createRoute({
    method: "delete",
    path: "/v1/sites/{id}",
    summary: "Give up a site",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 204: { description: "The proof is gone, and crawls that relied on it have stopped." }, ...REFUSALS },
  }),
  async (c) => {
    const site = await ownSite(c.env.DB, c.var.account.id, c.req.valid("param").id);
    await deleteSite(c.env.DB, site.id);
    await stopUnprovenCrawls(c.env, [site.accountId], Date.now());
    return c.body(null, 204);
  },
);
