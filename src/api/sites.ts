import { z } from "zod";
import type { Customer } from "../accounts/accounts.ts";
import { reachesHost, requireReach } from "../accounts/key-limits.ts";
import { PROOF_METHODS, SiteView } from "../contract/sites.ts";
import { stopUnprovenCrawls } from "../crawls/plugin.ts";
import { requireHost } from "../do-not-crawl/require-host.ts";
import { verifySite } from "../proofs/proofs.ts";
import { claimSite, deleteSite, listSites, noSuchSite, ownSite, type Site, viewSite } from "../proofs/sites.ts";
import { FOR_SITES } from "./auth.ts";
import { TypedHost, word } from "./fields.ts";
import { cursorParameter, limitParameter, pageOf, readPage } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonBody, jsonReply } from "./router.ts";

export const sites = createRouter();

const tags = ["Sites"];

async function reachedSite(db: D1Database, account: Customer, id: string): Promise<Site> {
  const site = await ownSite(db, account.id, id);
  if (!reachesHost(account.key, site.host)) throw noSuchSite();
  return site;
}

async function listReachedSites(
  db: D1Database,
  { id, key }: Customer,
  range: { limit: number; after?: string },
): Promise<Site[]> {
  if (key.site === null) return listSites(db, id, range);
  return (await listSites(db, id, { after: range.after })).filter(({ host }) => reachesHost(key, host));
}

sites.openapi(
  defineRoute({
    method: "post",
    path: "/v1/sites",
    operationId: "sites.create",
    problems: ["over-limit"],
    summary: "Claim a host",
    description:
      "Put the token in place as `instructions` say, then verify. Claiming a host again gives the same site.",
    tags,
    ...FOR_SITES,
    request: {
      body: jsonBody(z.strictObject({ host: TypedHost })),
    },
    responses: { 201: jsonReply("The site, with its token.", SiteView) },
  }),
  async (c) => {
    const host = requireHost(c.req.valid("json").host);
    requireReach(c.var.account.key, host);
    return c.json(viewSite(await claimSite(c.env.DB, c.var.account.id, host), Date.now()), 201);
  },
);

sites.openapi(
  defineRoute({
    method: "post",
    path: "/v1/sites/{id}/verify",
    operationId: "sites.verify",
    problems: ["proof-not-found"],
    summary: "Prove control of a host",
    description: "Looks for the token now. If it is not there, the problem says what was found instead.",
    tags,
    ...FOR_SITES,
    request: { params: IdParams, body: jsonBody(z.strictObject({ method: word(PROOF_METHODS) })) },
    responses: { 200: jsonReply("The site is proven.", SiteView) },
  }),
  async (c) => {
    const site = await reachedSite(c.env.DB, c.var.account, c.req.valid("param").id);
    await verifySite(c.env, site, c.req.valid("json").method);
    return c.json(viewSite(await ownSite(c.env.DB, site.accountId, site.id), Date.now()), 200);
  },
);

sites.openapi(
  defineRoute({
    method: "get",
    path: "/v1/sites",
    operationId: "sites.list",
    summary: "List your sites",
    tags,
    ...FOR_SITES,
    request: { query: z.object({ limit: limitParameter(500), cursor: cursorParameter(z.string()) }) },
    responses: { 200: jsonReply("A page of sites.", pageOf(SiteView)) },
  }),
  async (c) => {
    const { items, next } = await readPage(
      c.req.valid("query"),
      (range) => listReachedSites(c.env.DB, c.var.account, range),
      (site) => site.host,
    );
    return c.json({ items: items.map((site) => viewSite(site, Date.now())), next }, 200);
  },
);

sites.openapi(
  defineRoute({
    method: "get",
    path: "/v1/sites/{id}",
    operationId: "sites.get",
    summary: "Read a site",
    tags,
    ...FOR_SITES,
    request: { params: IdParams },
    responses: { 200: jsonReply("The site.", SiteView) },
  }),
  async (c) => c.json(viewSite(await reachedSite(c.env.DB, c.var.account, c.req.valid("param").id), Date.now()), 200),
);

sites.openapi(
  defineRoute({
    method: "delete",
    path: "/v1/sites/{id}",
    operationId: "sites.delete",
    summary: "Give up a site",
    tags,
    ...FOR_SITES,
    request: { params: IdParams },
    responses: { 204: { description: "The proof is gone, and crawls that relied on it have stopped." } },
  }),
  async (c) => {
    const site = await reachedSite(c.env.DB, c.var.account, c.req.valid("param").id);
    await deleteSite(c.env.DB, site.id);
    await stopUnprovenCrawls(c.env, [site.accountId], Date.now());
    return c.body(null, 204);
  },
);
