/** The guide for whoever runs a customer's site. They need no account. */

import { type Context, Hono } from "hono";
import { requireAccount } from "../../accounts/accounts.ts";
import type { ApiEnv } from "../../api/router.ts";
import { Problem } from "../../contract/problem.ts";
import { askForLook, findGuidedSite } from "../../proofs/guides.ts";
import type { Site } from "../../proofs/sites.ts";
import { APP_HEAD } from "../app/page.tsx";
import { Heading } from "../app/parts.tsx";
import { secret } from "../headers.ts";
import { Layout } from "../layout.tsx";
import { Told } from "../posts/form.tsx";
import { isRefresh, param } from "../posts/submit.ts";
import { ProofGuide, visitGuide } from "./guide.tsx";

export function guideUrl(publicUrl: string, token: string): string {
  return new URL(`/proof/${token}`, publicUrl).href;
}

export const proofPages = new Hono<ApiEnv>()
  .use("/proof/*", secret)
  .get("/proof/:token", async (c) => {
    const site = await openSite(c);
    const [guide, { name }] = await Promise.all([
      visitGuide(c.env, site, isRefresh(c)),
      requireAccount(c.env.DB, site.accountId),
    ]);
    const title = `Let Doorknock check ${site.host}`;
    const lead = (
      <>
        A customer of ours, under the name “<bdi>{name}</bdi>”, wants us to look for dead links on this site. Go on only
        if you know who sent you here. The proof lets them have its public pages read, <a href="/bot">politely</a>, and
        say where its old addresses have moved. It gives no access to the site.
      </>
    );
    return c.render(
      <Layout title={title} {...APP_HEAD}>
        <Told />
        <Heading title={title} lead={lead} />
        <ProofGuide guide={guide} path={c.req.path} onwards={<p>Thank you. There is nothing more to do.</p>} />
      </Layout>,
    );
  })
  .post("/proof/:token", async (c) => {
    await askForLook(c.env, await openSite(c));
    return c.redirect(c.req.path, 303);
  });

async function openSite(c: Context<ApiEnv>): Promise<Site> {
  const site = await findGuidedSite(c.env.DB, param(c, "token"));
  if (!site) throw new Problem("not-found", "There is no such guide. Ask whoever sent it for a new address.");
  return site;
}
