import { Hono } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import { z } from "zod";
import { optionalParameter } from "../../api/fields.ts";
import type { ApiEnv } from "../../api/router.ts";
import type { Check } from "../../checks/check.ts";
import { exportPlaces, listPlaces } from "../../checks/places.ts";
import { findReportedCheck, reportPath } from "../../checks/shares.ts";
import type { CheckPageView } from "../../contract/checks.ts";
import { Problem } from "../../contract/problem.ts";
import type { Env } from "../../platform/env.ts";
import { REASONS } from "../../rules/verdict/reasons.ts";
import { plural } from "../../rules/wording.ts";
import { parseForm, type Typed } from "../forms.ts";
import { unlisted } from "../headers.ts";
import { Layout } from "../layout.tsx";
import { OutsideLink } from "../outside-link.tsx";
import { VerdictBadge } from "../verdict-badge.tsx";
import { REPORT_STYLES } from "./page.tsx";

const PAGES_SHOWN = 50;
const LINKS_SHOWN = 100;

const ByPageQuery = z.object({
  /** The pages that hold this link, in place of those that hold a broken one. */
  link: optionalParameter(z.string()),
  after: optionalParameter(z.coerce.number().int().min(0)),
});

export const reportsByPage = new Hono<ApiEnv>()
  .get("/reports/:token/pages", unlisted, async (c) => {
    const token = c.req.param("token");
    const { title, body } = await loadByPage(c.env, await openCheck(c.env, token), reportPath(token), c.req.query());
    return c.html(
      <Layout title={title} styles={[REPORT_STYLES]}>
        {body}
      </Layout>,
    );
  })
  .get("/reports/:token/places.csv", unlisted, async (c) =>
    exportProblemPlaces(c.env, await openCheck(c.env, c.req.param("token"))),
  );

/** The view without its frame, since the app shows it too. `path` is the report's. */
export async function loadByPage(
  env: Env,
  check: Check,
  path: string,
  query: Typed,
): Promise<{ title: string; body: JSX.Element }> {
  const { link, after } = parseForm(ByPageQuery, query);
  const wanted = link === undefined ? { verdicts: ["broken" as const] } : { url: link };
  const pages = await listPlaces(env, check, { ...wanted, after, limit: PAGES_SHOWN });
  const title = link === undefined ? "Pages with broken links" : "Pages that hold this link";
  return { title, body: <ByPage {...pages} {...{ title, link, path }} /> };
}

export function exportProblemPlaces(env: Env, check: Check): Response {
  return exportPlaces(env, check, ["broken", "unknown", "blocked"]);
}

async function openCheck(env: Env, token: string): Promise<Check> {
  const check = await findReportedCheck(env, token);
  if (!check) throw new Problem("not-found", "There is no such report. It may have expired, or is no longer shared.");
  return check;
}

interface ByPageProps {
  title: string;
  items: CheckPageView[];
  next: number | null;
  link?: string;
  /** Of the report. */
  path: string;
}

function ByPage({ title, items, next, link, path }: ByPageProps): JSX.Element {
  const nextQuery = new URLSearchParams({ ...(link !== undefined && { link }), after: String(next) });
  return (
    <>
      <div class="report-heading">
        <div>
          <p class="eyebrow">Site report</p>
          <h1>{title}</h1>
        </div>
        <p class="actions">
          <a class="button quiet" href={path}>
            View by link
          </a>
          <a class="button quiet" href={`${path}/places.csv`}>
            Download every place as CSV
          </a>
        </p>
      </div>
      {items.length === 0 && <p class="notice">{next === null ? "There are no more." : "None among these pages."}</p>}
      {items.map((page) => (
        <PageSection {...page} />
      ))}
      {next !== null && (
        <p class="actions">
          <a class="button quiet" href={`?${nextQuery}`} rel="next">
            Show the next pages
          </a>
        </p>
      )}
    </>
  );
}

function PageSection({ url, links }: CheckPageView): JSX.Element {
  return (
    <section class="group">
      <h2>
        <OutsideLink url={url} />
      </h2>
      <ul class="card rows">
        {links.slice(0, LINKS_SHOWN).map(({ url, verdict, reason, status, places }) => (
          <li>
            <div class="verdict">
              <VerdictBadge verdict={verdict} />
              {status !== null && <span>HTTP {status}</span>}
            </div>
            <div class="finding">
              <p class="name">
                {places[0]?.label && <bdi>{places[0].label}</bdi>} <OutsideLink url={url} />
              </p>
              <p>{REASONS[reason].message}</p>
              <p class="muted">Line {[...new Set(places.map(({ line }) => line))].join(", ")}</p>
            </div>
          </li>
        ))}
      </ul>
      {links.length > LINKS_SHOWN && (
        <p class="muted">The CSV has {plural(links.length - LINKS_SHOWN, "more link")}.</p>
      )}
    </section>
  );
}
