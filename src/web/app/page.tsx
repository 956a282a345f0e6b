import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { useRequestContext } from "hono/jsx-renderer";
import { hasRole } from "../../teams/roles.ts";
import script from "../assets/app.asset.js";
import frameStyles from "../assets/app.css";
import linkStyles from "../assets/app-links.css";
import partStyles from "../assets/app-parts.css";
import siteStyles from "../assets/app-sites.css";
import reportStyles from "../assets/client-report.css";
import type { Asset } from "../assets.ts";
import { Frame, Menu } from "../layout.tsx";
import { MONITOR_STYLES } from "../monitors/styles.ts";
import { Action, HiddenFields, Told } from "../posts/form.tsx";
import { REPORT_STYLES } from "../report/page.tsx";
import { type AppEnv, TEAM_FIELD, type Viewer } from "./viewer.ts";

export const APP_STYLES: Asset = {
  path: "/assets/app.css",
  text: frameStyles + partStyles + siteStyles + linkStyles + reportStyles,
};
export const APP_SCRIPT: Asset = { path: "/assets/app.js", text: script };
/** The same on every page, so that the script can put any page in the place of another. */
export const APP_HEAD = {
  styles: [REPORT_STYLES, MONITOR_STYLES, APP_STYLES],
  head: <script type="module" src={APP_SCRIPT.path} />,
};

const GUEST_SECTIONS = { "/app": "Sites" };
const SECTIONS = {
  ...GUEST_SECTIONS,
  "/app/checks": "Checks",
  "/app/team": "Team",
  "/app/webhooks": "Webhooks",
  "/app/keys": "Keys",
  "/app/usage": "Usage",
};

interface PageProps {
  title: string;
  section?: keyof typeof SECTIONS;
  children: Child;
}

export function AppPage({ title, section, children }: PageProps): JSX.Element {
  const { viewer } = useRequestContext<AppEnv>().var;
  const { team } = viewer;
  const menu = (
    <>
      {team && <Menu name="Main" entries={hasRole(team, "member") ? SECTIONS : GUEST_SECTIONS} current={section} />}
      <AccountMenu {...viewer} />
    </>
  );
  return (
    <Frame title={title} home="/app" menu={menu} {...APP_HEAD}>
      <HiddenFields.Provider value={team ? { [TEAM_FIELD]: team.id } : {}}>
        <Told />
        {children}
      </HiddenFields.Provider>
    </Frame>
  );
}

function AccountMenu({ user, team, teams }: Viewer): JSX.Element {
  return (
    <details class="menu">
      <summary>
        <span class="visually-hidden">Account menu: </span>
        <bdi>{team?.name ?? user.email}</bdi>
      </summary>
      <div>
        <p class="muted url">{user.email}</p>
        {teams
          .filter((each) => each !== team)
          .map(({ id, name }) => (
            <Action to={`/app/teams/${id}/enter`}>
              Switch to <bdi>{name}</bdi>
            </Action>
          ))}
        <a href="/app/teams">Your teams</a>
        <a href="/app/account">Your account</a>
        <Action to="/app/account/sign-out">Sign out</Action>
      </div>
    </details>
  );
}
