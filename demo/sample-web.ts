/** A sailing club's site and the sites that it links to, as they are some years later. */

import { cdx } from "../test/support/repairs.ts";
import { file, html, type Reply, type Routes, redirect, status, Web } from "../test/support/web.ts";
import { CAPTURES } from "./client-sites.ts";

export const CLUB = "harbourclub.test";

export const NOTES = `# Notes for new members

Before you sail, look at the [tide tables](https://tides.test/today) and the
[harbour chart](http://charts.test/). The [ferry](https://ferry.test/timetable)
has right of way.
`;

function page(title: string, links: Record<string, string> = {}): Reply {
  const items = Object.entries(links).map(([label, url]) => `<li><a href="${url}">${label}</a></li>`);
  return html(["", `<h1>${title}</h1>`, "<ul>", ...items, "</ul>"].join("\n"), title);
}

const CLUB_ROUTES: Routes = {
  "/": page("Harbour Sailing Club", { News: "/news", "Members only": "/members" }),
  "/news": page("News", { Home: "/", "Photos of the launch": "/photos/launch" }),
  "/gallery/launch": page("The launch"),
  "/members": page("Members"),
  "/robots.txt": file("text/plain", "User-agent: *\nDisallow: /members\n"),
  "/links": page("Useful links", {
    "Tide tables": "https://tides.test/today",
    "Ferry timetable": "https://ferry.test/timetable",
    "Shipping forecast": "https://weather.test/coast",
    Lifeboat: "https://lifeboat.test/",
  }),
  "/racing": page("Racing", {
    "Last year's results": "https://regatta.test/results",
    "Ropes and sails": "https://chandlery.test/",
    "How to protest": "https://rules.test/racing#protests",
    "Harbour chart": "http://charts.test/",
  }),
};

const OTHER_SITES: Record<string, Routes> = {
  "tides.test": { "/today": redirect("/tables/today"), "/tables/today": page("Today's tides") },
  "ferry.test": { "/": page("Island Ferry") },
  "weather.test": { "*": status(403, { "cf-mitigated": "challenge" }, "<title>Just a moment...</title>") },
  "lifeboat.test": { "/": page("Lifeboat station") },
  "charts.test": { "/": page("Harbour chart") },
  "regatta.test": { "*": html("<h1>Page not found</h1><p>Sorry, that page is not here.</p>", "Page not found") },
  "rules.test": { "/racing": html('<h1>Racing rules</h1><h2 id="hearings">Hearings</h2>', "Racing rules") },
  "web.archive.org": { "*": cdx({ ...CAPTURES, "https://ferry.test/timetable": ["20210614093000 200"] }) },
};

/** Every request of the service, DNS included, ends at this one server on loopback. */
export async function startSampleWeb(): Promise<{ web: Web; publishProof(token: string): void }> {
  const web = await Web.start();
  const club = web.site(CLUB_ROUTES, { host: CLUB });
  for (const [host, routes] of Object.entries(OTHER_SITES)) web.site(routes, { host });
  web.site({ "*": page("Buy this domain") }, { host: "chandlery.test", dns: { NS: ["ns1.sedoparking.com."] } });
  return {
    web,
    publishProof: (token) => web.dns.set(`_doorknock.${club.host}`, { TXT: [`doorknock-verification=${token}`] }),
  };
}
