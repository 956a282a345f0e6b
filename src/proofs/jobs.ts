import { checkOwnLinks, startCrawl } from "../crawls/errands.ts";
import { forgetCrawl, stopUnprovenCrawls } from "../crawls/lifecycle.ts";
import { readListedSitemap } from "../crawls/sitemaps.ts";
import type { Jobs } from "../jobs.ts";
import { renewProofs, seekProof } from "./proofs.ts";

export const siteJobs: Jobs = {
  errands: { proof: seekProof, site: startCrawl, "own-links": checkOwnLinks, sitemap: readListedSitemap },
  cron: { "renew-proofs": (env, now) => renewProofs(env, now, stopUnprovenCrawls) },
  afterCheck: forgetCrawl,
};
