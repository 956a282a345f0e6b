import type { Jobs } from "../jobs.ts";
import { checkOwnLinks, startCrawl } from "./crawl/errands.ts";
import { forgetCrawl } from "./crawl/lifecycle.ts";
import { readListedSitemap } from "./crawl/sitemaps.ts";
import { renewProofs, seekProof } from "./proofs.ts";

export const siteJobs: Jobs = {
  errands: { proof: seekProof, site: startCrawl, "own-links": checkOwnLinks, sitemap: readListedSitemap },
  cron: { "renew-proofs": renewProofs },
  afterCheck: forgetCrawl,
};
