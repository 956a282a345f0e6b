import { get } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { sharedService } from "../../support/shared-service.ts";
import type { Reply, Visit } from "../../support/web.ts";
import { startWiki } from "./wiki.ts";

const HOST = "de.wikipedia.org";
const wiki = await startWiki({
  language: "de",
  moreSettings: `$wgArticlePath = '/wiki/$1'; $wgUsePathInfo = true; $wgServer = 'https://${HOST}';`,
});
afterAll(wiki.stop);
const service = await sharedService();
const customer = await service.customer();

/** The real wiki's reply, under Wikipedia's paths. */
function relay({ path }: Pick<Visit, "path">): Promise<Reply> {
  const own = path
    .replace("/w/api.php", "/api.php")
    .replace(/^\/wiki\/(.*)/, (_, title) => `/index.php?title=${title.replace(/[+&]/g, encodeURIComponent)}`);
  return new Promise((resolve, reject) => {
    get(wiki.origin + own, async (reply) => {
      const { location, "content-type": type, "retry-after": retryAfter } = reply.headers;
      const headers = JSON.parse(JSON.stringify({ location, "content-type": type, "retry-after": retryAfter }));
      resolve({ status: reply.statusCode, headers, body: await text(reply) });
    }).on("error", reject);
  });
}

const site = service.web.site({ "*": relay }, { host: HOST });
const urlOf = (title: string) => new URL(`https://${HOST}/wiki/${title}`).href;
const pagesAsked = () => site.visits().filter(({ path }) => path.startsWith("/wiki/"));

await wiki.importPages([
  ...[
    "Gezeiten",
    "Ebbe und Flut",
    "Überfahrt (Fähre)",
    "AC/DC",
    "C++",
    "Kai & Käpt'n: 100%?",
    "Hilfe:Karten",
    "1984",
  ].map((title): [string, string] => [title, "== Ursache ==\nDer Mond."]),
  ["Tide", "#REDIRECT [[Gezeiten]]"],
  ["Nipptide", "#REDIRECT [[Nirgends]]"],
]);

test("one request confirms pages, redirects and titles in other spellings, each as the wiki serves it", async () => {
  const titles = [
    ...[
      "Gezeiten",
      "Ebbe_und_Flut",
      "Überfahrt_%28Fähre%29",
      "AC/DC",
      "C++",
      "C%2B%2B",
      "Hilfe:Karten",
      "1984",
      "Tide",
    ],
    ...[
      "gezeiten",
      "Ebbe und Flut",
      "Ebbe__und_Flut_",
      "überfahrt_(Fähre)",
      "help:karten",
      "tide",
      "kai_&_Käpt'n:_100%25%3F",
    ],
  ];
  const check = await customer.check({ urls: titles.map(urlOf) });
  expect(site.visits()).toHaveLength(1);
  for (const url of titles.map(urlOf)) {
    const { status, headers } = await relay({ path: new URL(url).pathname });
    expect(check.link(url), url).toMatchObject({
      verdict: "ok",
      evidence: expect.stringContaining("the wiki's API"),
      redirects: status === 200 ? [] : [{ url, status }],
      finalUrl: headers?.location ?? url,
    });
  }
  expect(check.link(urlOf("gezeiten")).suggestions).toEqual([{ kind: "moved", url: urlOf("Gezeiten") }]);
});

test("missing, invalid and special pages, and sections, are judged from the page", async () => {
  const reasons = {
    Nirgends: "not-found",
    GEZEITEN: "not-found",
    "A%5Bb": "not-found",
    "Spezial:Version": "ok",
    "Ebbe_und_Flut#Folgen": "missing-fragment",
  };
  const check = await customer.check({ urls: Object.keys(reasons).map(urlOf) });
  expect(Object.keys(reasons).map((title) => check.reasons[urlOf(title)])).toEqual(Object.values(reasons));
  expect(pagesAsked()).toHaveLength(5);
});

test("a wiki whose databases lag is left in peace for as long as it asks", async () => {
  wiki.setLagging(true);
  const link = await customer.checkOne(urlOf("Gezeiten"), { maxAge: 0 });
  expect(link).toMatchObject({ reason: "ok", evidence: null });
  const [lookUp, page] = site.visits().slice(-2);
  expect(page.at - lookUp.at).toBeGreaterThanOrEqual(5000);
});
