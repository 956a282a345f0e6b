import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { useRequestContext } from "hono/jsx-renderer";
import type { Monitor } from "../../../monitors/monitor.ts";
import { Menu } from "../../layout.tsx";
import { STATE_TONES } from "../../monitors/wording.ts";
import { OutsideLink } from "../../outside-link.tsx";
import { Action } from "../../posts/form.tsx";
import { AppPage } from "../page.tsx";
import { Badge, Heading, Live, When } from "../parts.tsx";
import type { AppEnv } from "../viewer.ts";
import { mayEdit, sitePath } from "./site.ts";

const TABS = { "": "Links", "/pages": "Pages", "/history": "History", "/proof": "Proof", "/settings": "Settings" };

interface SitePageProps {
  tab: keyof typeof TABS;
  /** How often to refresh the page, or false while there is nothing to wait for. Absent if it is never refreshed. */
  seconds?: number | false;
  children: Child;
}

export function SitePage({ tab, seconds, children }: SitePageProps): JSX.Element {
  const c = useRequestContext<AppEnv>();
  const { site } = c.var;
  const isShown = (page: string): boolean =>
    ({ "/proof": mayEdit(c) && site.target !== null, "/settings": mayEdit(c) })[page] ?? true;
  const entries = Object.entries(TABS).flatMap(([page, name]) => (isShown(page) ? [[sitePath(site, page), name]] : []));
  const content = (
    <>
      <Heading title={site.name} lead={<Facts site={site} />} back={{ path: "/app", name: "Sites" }}>
        <a class="button quiet" href={sitePath(site, "/report")}>
          Client report
        </a>
        {mayEdit(c) && (
          <Action to={sitePath(site, site.isPaused ? "/resume" : "/run")} look="">
            {site.isPaused ? "Resume" : "Run now"}
          </Action>
        )}
      </Heading>
      <Menu name="This site" class="tabs" entries={Object.fromEntries(entries)} current={sitePath(site, tab)} />
      {children}
    </>
  );
  return (
    <AppPage title={`${TABS[tab]} · ${site.name}`} section="/app">
      {seconds === undefined ? content : <Live seconds={seconds}>{content}</Live>}
    </AppPage>
  );
}

export function StateBadge({ site: { summary } }: { site: Monitor }): JSX.Element {
  return <Badge tone={STATE_TONES[summary.state]}>{summary.label}</Badge>;
}

function Facts({ site }: { site: Monitor }): JSX.Element {
  const { target, lastRunAt, nextRunAt, isPaused } = site;
  return (
    <span class="site-facts">
      <StateBadge site={site} />
      {target !== null && <OutsideLink url={target} />}
      {lastRunAt !== null && (
        <span>
          Checked <When at={lastRunAt} />
        </span>
      )}
      {isPaused ? (
        <span>Paused</span>
      ) : (
        nextRunAt > Date.now() && (
          <span>
            Next <When at={nextRunAt} />
          </span>
        )
      )}
    </span>
  );
}
