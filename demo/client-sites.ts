/** The sites that a small web studio looks after, and what happens to their links over some weeks. */

import { html, type Reply, type Route, redirect, status, type Web } from "../test/support/web.ts";

/** Days ago: when a link broke, and when the site's editor took it out. */
interface Fate {
  broke?: number;
  removed?: number;
  /** What it answers once it is broken. */
  reply?: Reply;
}
type Links = Record<string, string | [url: string, Fate]>;

const BOT_WALL = status(403, { "cf-mitigated": "challenge" }, "<title>Just a moment...</title>");
const ERROR_PAGE = html("<h1>Page not found</h1><p>Sorry, that page is not here.</p>", "Page not found");

/** By host, and then by path. Each page also has its site's menu. */
const SITES: Record<string, Record<string, Links>> = {
  "tidemuseum.test": {
    "/": { "Book a ticket": ["/tickets", { broke: 7 }], "Our funders": "https://heritagefund.test/" },
    "/collection": {
      "The 1908 lifeboat logbook": ["https://countyarchive.test/logbooks/1908", { broke: 28 }],
      "Knots and splices": ["https://ropecraft.test/guides/knots", { broke: 21, reply: redirect("/") }],
      "Wreck map": ["https://wreckmap.test/north-coast", { broke: 28, removed: 7 }],
      "Figurehead carving": "https://woodcarvers.test/figureheads",
    },
    "/visit": {
      "Bus timetable": ["https://coastbus.test/route-12.pdf", { broke: 14 }],
      "Where to park": ["https://towncouncil.test/parking", { broke: 0, reply: ERROR_PAGE }],
      "Reviews by visitors": ["https://daytrips.test/tide-museum", { broke: 28, reply: BOT_WALL }],
      "The logbook, online": ["https://countyarchive.test/logbooks/1908", { broke: 28 }],
    },
  },
  "rosebakery.test": {
    "/": { "Order online": "https://clickandcollect.test/rose", "Our miller": "https://stonemill.test/" },
    "/recipes": {
      "Keeping a starter alive": ["https://sourdoughschool.test/starter", { broke: 21 }],
      "Flour types explained": ["https://millersguild.test/flour", { broke: 28, removed: 0 }],
      "Oven temperatures": ["https://kitchentables.test/ovens", { broke: 7, reply: status(410) }],
    },
  },
  "elmdental.test": {
    "/": { "Book a visit": "https://appointments.test/elm" },
    "/advice": {
      "Brushing with children": ["https://healthyteeth.test/children", { broke: 28, removed: 7 }],
      "Fees and exemptions": ["https://healthboard.test/fees", { broke: 28, removed: 7 }],
      "After an extraction": "https://dentalcare.test/aftercare",
    },
  },
  "oakjoinery.test": {
    "/": { "Where our timber grows": "https://woodlandtrust.test/oak", "Guild member": "https://joinersguild.test/" },
    "/kitchens": { "Oils that we use": ["https://naturaloils.test/hardwax", { broke: 28 }] },
  },
};

export const CLIENT_HOSTS = Object.keys(SITES);
export const CAPTURES = Object.fromEntries(
  ["https://countyarchive.test/logbooks/1908", "https://sourdoughschool.test/starter"].map((url) => [
    url,
    ["20230412101500 200"],
  ]),
);

/** Adds them to the sample web, as they were `daysAgo()`. */
export function addClientSites(web: Web, daysAgo: () => number): void {
  const hasHappened = (when = -1): boolean => daysAgo() <= when;
  const addRoute = (url: URL, route: Route): void => {
    const routes = web.sites.get(url.host) ?? web.site({ "/": page(url.host, []) }, { host: url.host }).routes;
    routes[url.pathname] = route;
  };
  for (const [host, pages] of Object.entries(SITES)) {
    const menu = Object.keys(pages).map((path) => [path.slice(1) || "home", path]);
    for (const [path, links] of Object.entries(pages)) {
      const entries = Object.entries(links).map(([label, link]) => {
        const [url, fate] = typeof link === "string" ? [link, {}] : link;
        return { label, url, ...fate };
      });
      addRoute(new URL(path, `https://${host}`), () =>
        page(host, [
          ...menu,
          ...entries.filter(({ removed }) => !hasHappened(removed)).map(({ label, url }) => [label, url]),
        ]),
      );
      for (const { label, url, broke, reply = status(404) } of entries) {
        addRoute(new URL(url, `https://${host}`), () => (hasHappened(broke) ? reply : page(label, [])));
      }
    }
  }
}

function page(title: string, links: string[][]): Reply {
  const items = links.map(([label, url]) => `<p><a href="${url}">${label}</a></p>`);
  return html(["", `<h1>${title}</h1>`, ...items].join("\n"), title);
}
