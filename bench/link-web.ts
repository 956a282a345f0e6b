import { seeded } from "../test/support/random.ts";
import { html, linksTo, type Routes, status, type Web } from "../test/support/web.ts";

export interface Shape {
  hosts: number;
  /** Links on the busiest host. The others fall off by a power law, to one each. */
  busiest: number;
  customers?: number;
  /** How many of all links each customer's page holds. */
  share?: number;
  /** Makes each page this many sections long, and links to the last of them. */
  sections?: number;
}

export const SHAPES = {
  article: { hosts: 30, busiest: 8 },
  references: { hosts: 500, busiest: 25 },
  crowd: { hosts: 100, busiest: 15, customers: 12, share: 0.4 },
  wide: { hosts: 2000, busiest: 1 },
  heavy: { hosts: 1000, busiest: 1, sections: 3000 },
} satisfies Record<string, Shape>;

export const DEAD_SHARE = 0.08;

export interface LinkWeb {
  pages: { url: string; dead: string[] }[];
  links: number;
  /** The busiest host's time, at one second from each answer to the next request. */
  floorSeconds: number;
}

/** Not under `.test`, which lychee leaves out. */
const addSite = (web: Web, routes: Routes): ReturnType<Web["site"]> =>
  web.site(routes, { host: `host${web.sites.size}.bench` });

/** Adds hosts that answer in 40 to 200 ms, and a page of links to them for each customer. */
export function addLinkWeb(
  web: Web,
  { hosts, busiest, customers = 1, share = 1, sections = 0 }: Shape,
  seed: number,
  /** Links to sites that the caller has added. They do not count towards the floor. */
  further: string[] = [],
): LinkWeb {
  const section = (n: number): string =>
    `<div class="row r${n}"><h2 id="s${n}">Section ${n}</h2><p>Tides, <b>moorings</b> and ferries.</p></div>`;
  const alive = sections > 0 ? html(Array.from({ length: sections }, (_, n) => section(n + 1)).join("")) : html();
  const fragment = sections > 0 ? `#s${sections}` : "";
  const random = seeded(seed);
  const sites = Array.from({ length: hosts }, (_, rank) => {
    const delayMs = Math.floor(40 + 160 * random());
    const site = addSite(web, {
      "*": ({ path }) => ({ ...(path.endsWith("dead") ? status(404) : alive), delayMs }),
    });
    const length = Math.max(1, Math.round(busiest * (rank + 1) ** -0.6));
    return {
      delayMs,
      urls: Array.from({ length }, (_, n) => site.url(`/${n}${random() < DEAD_SHARE ? "-dead" : fragment}`)),
    };
  });
  const all = [...sites.flatMap(({ urls }) => urls), ...further];
  const chosen = Array.from({ length: customers }, () => {
    const place = new Map(all.map((url) => [url, random()]));
    return all.toSorted((a, b) => (place.get(a) ?? 0) - (place.get(b) ?? 0)).slice(0, Math.ceil(share * all.length));
  });
  const linked = new Set(chosen.flat());
  const isDead = (url: string): boolean => url.endsWith("dead");
  const busyMs = sites.map(({ delayMs, urls }) => {
    const own = urls.filter((url) => linked.has(url));
    return own.length * (1000 + delayMs) - 1000;
  });
  return {
    pages: chosen.map((urls) => ({
      url: addSite(web, { "/": linksTo(...urls) }).url(),
      dead: urls.filter(isDead),
    })),
    links: linked.size,
    floorSeconds: busyMs.reduce((most, ms) => Math.max(most, ms)) / 1000,
  };
}
