import { Hono } from "hono";
import { Problem } from "../../../contract/problem.ts";
import { requireHost } from "../../../do-not-crawl/require-host.ts";
import { askForLook } from "../../../proofs/guides.ts";
import { claimSite, listSites, type Site, viewSite } from "../../../proofs/sites.ts";
import { hostOf } from "../../../rules/address/address.ts";
import { isInScope } from "../../../rules/address/scopes.ts";
import { isRefresh } from "../../posts/submit.ts";
import { Method, ProofGuide, visitGuide } from "../../proof/guide.tsx";
import { guideUrl } from "../../proof/routes.tsx";
import { Copyable } from "../parts.tsx";
import { listTeamSites } from "../team/access.tsx";
import type { AppContext, AppEnv } from "../viewer.ts";
import { SitePage } from "./frame.tsx";
import { sitePath } from "./site.ts";

export const proof = new Hono<AppEnv>()
  .get("/proof", async (c) => {
    const { site } = c.var;
    const guide = await visitGuide(c.env, await claimFor(c), isRefresh(c));
    const onwards = (
      <a class="button" href={sitePath(site)}>
        See its links
      </a>
    );
    return c.render(
      <SitePage tab="/proof">
        <ProofGuide guide={guide} path={sitePath(site, "/proof")} onwards={onwards}>
          <Method method="wordpress" guide={guide} about="It also checks each post as it is saved">
            <p>
              Install the Doorknock plugin, and enter <a href="/app/keys">a key</a> in its settings. It then proves the
              site by itself.
            </p>
          </Method>
          <section>
            <div>
              <h3>Somebody else runs the site?</h3>
              <p class="muted">They need no account</p>
            </div>
            <Copyable label="Send them this guide" text={guideUrl(c.env.PUBLIC_URL, guide.token)} />
          </section>
        </ProofGuide>
      </SitePage>,
    );
  })
  .post("/proof", async (c) => {
    await askForLook(c.env, await claimFor(c));
    return c.redirect(sitePath(c.var.site, "/proof"), 303);
  });

async function claimFor(c: AppContext): Promise<Site> {
  const { accountId, target } = c.var.site;
  if (target === null) throw new Problem("not-found", "A list of links has no host to prove.");
  const claims = await listSites(c.env.DB, accountId);
  return claimOn(target, claims) ?? claimSite(c.env.DB, accountId, requireHost(hostOf(target)));
}

/** The claim that this site goes by, and no other of the team's. */
export async function findSoleClaim(c: AppContext): Promise<Site | undefined> {
  const { id, accountId, target } = c.var.site;
  const [claims, sites] = await Promise.all([listSites(c.env.DB, accountId), listTeamSites(c)]);
  const claim = claimOn(target, claims);
  return claim && !sites.some((other) => other.id !== id && claimOn(other.target, [claim])) ? claim : undefined;
}

/** The proof that covers an address, which may be a parent domain's. Or else the claim to its own host. */
function claimOn(target: string | null, claims: Site[]): Site | undefined {
  if (target === null) return undefined;
  const host = hostOf(target);
  const covering = claims.find((claim) => isInScope(host, viewSite(claim, Date.now()).covers));
  return covering ?? claims.find((claim) => claim.host === host);
}
