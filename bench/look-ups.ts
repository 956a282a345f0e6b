import { addGitHub, json, type Repository, TOKEN } from "../test/support/github.ts";
import { seeded } from "../test/support/random.ts";
import { Served } from "../test/support/served.ts";
import { html, linksTo, status, Web } from "../test/support/web.ts";
import { addLinkWeb, DEAD_SHARE, type LinkWeb } from "./link-web.ts";
import { installedPeers } from "./peers.ts";
import { asCustomerOf, asUserOf, timeRound } from "./workloads.ts";

/** Of 200 links to GitHub, by what follows the repository's name: the mean shares in 41 projects' documents. */
const GITHUB_MIX: [path: string, links: number][] = [
  ["", 66],
  ["/blob/main/docs/a.md", 19],
  ["/blob/release/v2/docs/a.md", 3],
  ["/issues/1", 21],
  ["/pull/2", 15],
  ["/tree/main/docs", 10],
  ["/blob/main/docs/a.md#L10", 4],
  ["/issues/1#issuecomment-7", 2],
  ["/commit/4f2a9c1", 2],
  ["/issues", 2],
  ["/releases/tag/v1.0", 2],
  ["/discussions/3", 2],
  ["/discussions", 1],
  ["/labels/bug", 1],
  ["/releases", 1],
  ["/issues?q=is%3Aopen", 1],
  ["/graphs/contributors", 1],
  ["/pulls", 1],
  ["#readme", 1],
  // No look-up covers these: headings, and pages such as workflows and wikis.
  ["#install", 5],
  ["/blob/main/docs/a.md#install", 4],
  ["/tree/main/docs#install", 1],
  ["/actions", 17],
];
const OWNERS = 18;
const WIKIPEDIA = { links: 25, withFragment: 3 };
/** 375 links, with as many at the busiest host as a project usually has at its second. */
const OTHER_HOSTS = { hosts: 75, busiest: 31 };
const RENAMED_SHARE = 0.05;
const DELAYS = { pageMs: 120, queryMs: 1000 };
const BUSY_SITES = ["github.com", "api.github.com", "en.wikipedia.org"];

const REPOSITORY: Repository = {
  issues: [1],
  pulls: [2],
  discussions: [3],
  labels: ["bug"],
  releases: ["v1.0"],
  commits: ["4f2a9c1"],
  files: { main: ["docs/a.md"], "release/v2": ["docs/a.md"] },
  otherPages: ["actions"],
};

/** By workload: the share of dead links at GitHub and Wikipedia, each of which takes a request of its own. */
const PROJECTS = Object.entries({ project: DEAD_SHARE, "project, none dead": 0 });

/** Politeness sets these times, so the rounds run side by side, each on a web of its own. */
export function measureLookUps(seed: number): Promise<object[]> {
  return Promise.all([
    ...PROJECTS.map(([name, deadShare]) => timeDoorknock(name, projectOf("https", deadShare, seed), TOKEN)),
    timeDoorknock("repositories", addRepositories, TOKEN),
  ]);
}

/** The same projects, with a request for each link to GitHub. */
export function measureWithoutToken(seed: number): Promise<object[]> {
  const lychee = installedPeers().filter(([name]) => name === "lychee");
  return Promise.all(
    PROJECTS.flatMap(([workload, deadShare]) => [
      timeDoorknock(workload, projectOf("https", deadShare, seed), ""),
      // The simulated web speaks no TLS to a peer.
      ...lychee.map(([name, peer]) =>
        time(workload, name, projectOf("http", deadShare, seed), (web, linkWeb) =>
          timeRound(web, linkWeb, async () => asUserOf(peer, web)),
        ),
      ),
    ]),
  );
}

function projectOf(scheme: string, deadShare: number, seed: number): (web: Web) => LinkWeb {
  return (web) => addProject(web, scheme, deadShare, seed);
}

function timeDoorknock(workload: string, fill: (web: Web) => LinkWeb, token: string): Promise<object> {
  return time(workload, token ? "doorknock" : "doorknock, no token", fill, async (web, linkWeb) => {
    const served = await new Served(web).start({ GITHUB_TOKEN: token });
    return timeRound(web, linkWeb, () => asCustomerOf(served)).finally(() => served.remove());
  });
}

async function time(
  workload: string,
  checker: string,
  fill: (web: Web) => LinkWeb,
  run: (web: Web, linkWeb: LinkWeb) => Promise<object>,
): Promise<object> {
  const web = await Web.start();
  const { floor: _, ratio: __, ...figures } = (await run(web, fill(web))) as Record<string, number>;
  web.stop();
  const counts = BUSY_SITES.map((site) => [site, web.log.filter(({ host }) => host === site).length]);
  return { workload, checker, ...figures, ...Object.fromEntries(counts) };
}

function addProject(web: Web, scheme: string, deadShare: number, seed: number): LinkWeb {
  const random = seeded(seed);
  const repositories: Record<string, Repository> = {};
  const dead: string[] = [];
  const linkTo = (address: string, isDead: boolean): string => {
    if (isDead) dead.push(`${scheme}://${address}`);
    return `${scheme}://${address}`;
  };
  const paths = [
    ...GITHUB_MIX.flatMap(([path, links]) => Array<string>(links).fill(path)),
    ...Array<null>(OWNERS).fill(null),
  ];
  const github = paths.map((path, n) => {
    const [isDead, isRenamed] = [random() < deadShare, random() < RENAMED_SHARE];
    if (!isDead) repositories[`owner${n}/tides`] = { ...REPOSITORY, formerName: `owner${n}/old` };
    return linkTo(`github.com/owner${n}${path === null ? "" : `/${isRenamed ? "old" : "tides"}${path}`}`, isDead);
  });
  const wikipedia = Array.from({ length: WIKIPEDIA.links }, (_, n) => {
    const isDead = random() < deadShare;
    return linkTo(
      `en.wikipedia.org/wiki/${isDead ? "Gone" : "Tide"}${n}${n < WIKIPEDIA.withFragment ? "#History" : ""}`,
      isDead,
    );
  });
  addGitHub(web, repositories, DELAYS);
  addWikipedia(web);
  const linkWeb = addLinkWeb(web, OTHER_HOSTS, seed, [...github, ...wikipedia]);
  return { ...linkWeb, pages: linkWeb.pages.map((page) => ({ ...page, dead: [...page.dead, ...dead] })) };
}

function addWikipedia(web: Web): void {
  const replyTo = ({ pathname, searchParams }: URL): object => {
    const titles = searchParams.get("titles")?.split("|");
    if (!titles) return pathname.includes("Gone") ? status(404) : html('<h2 id="History">History</h2>');
    const pages = titles.map((title) => (title.startsWith("Gone") ? { title, missing: true } : { title, pageid: 1 }));
    return json({ query: { pages } });
  };
  web.site({ "*": ({ url }) => ({ ...replyTo(new URL(url)), delayMs: DELAYS.pageMs }) }, { host: "en.wikipedia.org" });
}

function addRepositories(web: Web): LinkWeb {
  const names = Array.from({ length: 1000 }, (_, n) => `owner${n}/tides`);
  addGitHub(web, Object.fromEntries(names.map((name) => [name, {}])), DELAYS);
  const page = web.site({ "/": linksTo(...names.map((name) => `https://github.com/${name}`)) });
  return { pages: [{ url: page.url(), dead: [] }], links: names.length, floorSeconds: names.length };
}
