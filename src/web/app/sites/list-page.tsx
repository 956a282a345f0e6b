import type { JSX } from "hono/jsx/jsx-runtime";
import { z } from "zod";
import type { TrendDayView } from "../../../contract/monitors.ts";
import type { Monitor } from "../../../monitors/monitor.ts";
import { worstFirst } from "../../../monitors/summary.ts";
import { listTrends } from "../../../monitors/trend.ts";
import { listSites, viewSite } from "../../../proofs/sites.ts";
import { hostOf } from "../../../rules/address/address.ts";
import { isInScope } from "../../../rules/address/scopes.ts";
import { figure, plural } from "../../../rules/wording.ts";
import { listInvitationsTo } from "../../../teams/invitations.ts";
import { mayRead } from "../../../teams/roles.ts";
import { parseForm } from "../../forms.ts";
import { Bars } from "../../monitors/trend-chart.tsx";
import { AppPage } from "../page.tsx";
import { Badge, Empty, Heading, Live, Pager, Search, SearchText, When } from "../parts.tsx";
import { listTeamSites } from "../team/access.tsx";
import { Invitations } from "../teams.tsx";
import type { AppContext } from "../viewer.ts";
import { AddSite } from "./add.tsx";
import { StateBadge } from "./frame.tsx";
import { mayEdit, sitePath } from "./site.ts";

const SITES_A_PAGE = 50;
const TREND_DAYS = 30;
/** Fewer are taken in at a glance. */
const LEAST_SITES_TO_SEARCH = 8;
const SitesQuery = z.object({ text: SearchText, cursor: z.coerce.number().int().min(0).catch(0) });

export async function showSites(c: AppContext): Promise<Response> {
  const { team, viewer } = c.var;
  const now = Date.now();
  const { text, cursor } = parseForm(SitesQuery, c.req.query());
  const [monitors, claims, invitations] = await Promise.all([
    listTeamSites(c),
    listSites(c.env.DB, team.id),
    listInvitationsTo(c.env.DB, viewer.user.email),
  ]);
  const all = monitors.filter(({ id }) => mayRead(team, id)).sort(worstFirst);
  const found = all.filter(({ name, target }) => `${name} ${target}`.toLowerCase().includes(text.toLowerCase()));
  const end = cursor + SITES_A_PAGE;
  const shown = found.slice(cursor, end);
  const trends = await listTrends(
    c.env.DB,
    shown.map(({ id }) => id),
    TREND_DAYS,
    now,
  );
  const lapsing = claims.flatMap((claim) => (viewSite(claim, now).state === "lapsing" ? claim.scopes : []));
  return c.render(
    <AppPage title="Sites" section="/app">
      <Invitations invitations={invitations} />
      {all.length === 0 ? (
        <NoSites mayAdd={mayEdit(c)} />
      ) : (
        <>
          <Heading title="Sites">{mayEdit(c) && <AddSite isFirst={false} />}</Heading>
          <Live seconds={shown.some(({ checkId }) => checkId !== null) && 3}>
            <Totals sites={all} />
            {all.length >= LEAST_SITES_TO_SEARCH && <Search label="Find a site" text={text} />}
            {shown.length === 0 ? (
              <Empty title="No site matches">
                <a href="/app">Show all sites</a>
              </Empty>
            ) : (
              <ul class="card site-list" aria-label="Sites, worst first">
                {shown.map((site) => (
                  <SiteRow
                    site={site}
                    trend={trends.get(site.id) ?? []}
                    isLapsing={site.target !== null && isInScope(hostOf(site.target), lapsing)}
                  />
                ))}
              </ul>
            )}
            <Pager next={found.length > end ? String(end) : null} />
          </Live>
        </>
      )}
    </AppPage>,
  );
}

function NoSites({ mayAdd }: { mayAdd: boolean }): JSX.Element {
  if (!mayAdd) {
    return (
      <Empty title="No site is shared with you" isPage>
        <p>Ask an owner of the team to choose the sites that you may see.</p>
      </Empty>
    );
  }
  return (
    <div class="narrow welcome">
      <h1>Add your first site</h1>
      <p class="lead">You see its first findings in a moment.</p>
      <AddSite isFirst />
      <ol>
        <li>
          <strong>We check its first page</strong> at once, with nothing to set up.
        </li>
        <li>
          <strong>You show that it is yours</strong> with a tag, a record or a file. Or send our guide to whoever runs
          it.
        </li>
        <li>
          <strong>We crawl all of it</strong> every week, and mail you when a link breaks.
        </li>
      </ol>
    </div>
  );
}

function Totals({ sites }: { sites: Monitor[] }): JSX.Element {
  const sum = (count: (site: Monitor) => number): string =>
    figure(sites.reduce((total, site) => total + count(site), 0));
  return (
    <Figures
      figures={{
        "Sites that need you": `${sum(({ summary }) => Number(summary.needsAttention))} of ${figure(sites.length)}`,
        "Links to fix": sum(({ summary }) => summary.toFix),
        "Links watched": sum(({ counts }) => counts.total),
      }}
    />
  );
}

export function Figures({ figures }: { figures: Record<string, string> }): JSX.Element {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function SiteRow({
  site,
  trend,
  isLapsing,
}: {
  site: Monitor;
  trend: TrendDayView[];
  isLapsing: boolean;
}): JSX.Element {
  const { id, name, kind, counts, checkId, lastRunAt, awaitsProof, isPaused, sourceError } = site;
  return (
    <li data-key={id}>
      <div>
        <a class="url" href={sitePath(site)}>
          {name}
        </a>
        <p class="muted">
          {plural(counts.total, "link")}
          {kind === "page" && " on one page"} ·{" "}
          {checkId !== null ? (
            "checking now"
          ) : lastRunAt === null ? (
            "not checked yet"
          ) : (
            <>
              checked <When at={lastRunAt} />
            </>
          )}
        </p>
      </div>
      <p class="states">
        <StateBadge site={site} />
        {isPaused && <Badge tone="skipped">paused</Badge>}
        {sourceError !== null && <Badge tone="broken">cannot be read</Badge>}
        {awaitsProof && <Badge tone="">needs proof</Badge>}
        {isLapsing && <Badge tone="blocked">proof missing</Badge>}
      </p>
      {trend.length > 0 && <Bars trend={trend} isSmall />}
    </li>
  );
}
