/** What a site is doing, and what keeps us from seeing all of it. */

import type { JSX } from "hono/jsx/jsx-runtime";
import { viewCheck } from "../../../checks/check.ts";
import { findCheck, listLinks } from "../../../checks/read.ts";
import type { CheckView, LinkView } from "../../../contract/checks.ts";
import { type MonitorView, PROBLEM_LISTS } from "../../../contract/monitors.ts";
import type { Monitor } from "../../../monitors/monitor.ts";
import { monitorOwner } from "../../../monitors/owner.ts";
import type { Env } from "../../../platform/env.ts";
import { MonitorWarnings } from "../../monitors/report-page.tsx";
import { LinkRows } from "../../report/link-row.tsx";
import { progressOf } from "../../report/summary.tsx";
import { sitePath } from "./site.ts";

const EARLY_FINDINGS = { read: 100, shown: 10 };

export interface Run {
  check: CheckView;
  /** What it has found that the site does not list yet. That list changes only when a run has ended. */
  broken: LinkView[];
}

export async function loadRun(env: Env, { id, checkId }: Monitor): Promise<Run | null> {
  const check = checkId === null ? null : await findCheck(env, checkId);
  if (!check) return null;
  const view = viewCheck(check, Date.now());
  if (check.counts.broken === 0) return { check: view, broken: [] };
  const limit = EARLY_FINDINGS.read;
  const found = await listLinks(env, check, { verdicts: ["broken"], limit });
  const urls = found.map(({ url }) => url);
  const listed = await monitorOwner(env, id).listLinks({
    urls,
    lists: [...PROBLEM_LISTS, "dismissed"],
    places: 0,
    limit,
  });
  const news = found.filter(({ url }) => !listed.items.some((link) => link.url === url));
  return { check: view, broken: news.slice(0, EARLY_FINDINGS.shown) };
}

export function RunProgress({ run: { check, broken } }: { run: Run }): JSX.Element {
  const { total, pending } = check.counts;
  return (
    <section class="run">
      <div class="card">
        <p>
          <strong>{check.kind === "site" ? "Crawling the site…" : "Checking the links…"}</strong>{" "}
          <span class="muted">{progressOf(check) || "Reading the first page"}</span>
        </p>
        <progress value={total - pending} max={total || 1} aria-label="Links checked" />
      </div>
      {broken.length > 0 && <h2>Found so far</h2>}
      <LinkRows links={broken} isOnePage={check.kind === "page"} />
    </section>
  );
}

export function SiteNotices({ view, mayEdit }: { view: MonitorView; mayEdit: boolean }): JSX.Element {
  const asksForProof = view.awaitsProof && mayEdit;
  return (
    <div class="notices">
      <MonitorWarnings view={{ ...view, awaitsProof: view.awaitsProof && !asksForProof }} />
      {view.sourceError !== null && mayEdit && (
        <p class="muted">
          Once it opens again, press “Run now”. If its address is wrong,{" "}
          <a href={sitePath(view, "/settings")}>delete it</a> and add the right one.
        </p>
      )}
      {asksForProof && view.sourceError === null && (
        <div class="notice ask">
          <p>
            <strong>We check only its first page so far.</strong> To crawl all of it, we need to know that the site’s
            owner agrees.
          </p>
          <a class="button" href={sitePath(view, "/proof")}>
            Prove that it is yours
          </a>
        </div>
      )}
    </div>
  );
}
