import { beforeAll, expect, test } from "vitest";
import { READ_BYTES } from "../../src/probe/readers.ts";
import { ORIGINS_AT_ONCE } from "../../src/repairs/plugin.ts";
import type { Client } from "../support/client.ts";
import { byScheme, outcome, prove } from "../support/repairs.ts";
import { sharedService } from "../support/shared-service.ts";
import { byMethod, file, html, type Routes, redirect, status, type Visit } from "../support/web.ts";

const service = await sharedService();
let customer: Client;
beforeAll(async () => {
  customer = (await service.customer()).at("status");
});

const HTTPS = { suggest: ["https"] };
const OFFERED = "offered";
const DROP = { fault: "drop" } as const;
const WALL = html('<script id="anubis_challenge" type="application/json">{}</script>', "Making sure you're not a bot!");
const article = (mark = "") => html(`${"High water is at noon. ".repeat(400)}${mark}`);
const bytes = (length: number) => file("application/pdf", "x".repeat(length));
const twin = (url: string) => url.replace("http:", "https:");
const toScheme = (scheme: string, path: string) => (visit: Visit) => redirect(`${scheme}://${visit.host}${path}`, 302);
const overHttps = (site: { visits(): Visit[] }) => site.visits().filter((visit) => visit.url.startsWith("https:"));

test.concurrent.for<[string, Routes, string]>([
  ["the same content", { "/a": article(), "/": html() }, OFFERED],
  ["content that is 99.9% the same", { "/a": byScheme(article("11111111"), article("22222222")) }, OFFERED],
  ["content that differs more", { "/a": byScheme(article("1".repeat(12)), article("2".repeat(12))) }, "other-page"],
  ["both lead to one page", { "/a": toScheme("https", "/b"), "/b": bytes(READ_BYTES.bytes + 1) }, OFFERED],
  ["each stays on its scheme", { "/a": redirect("/b"), "/b": article() }, OFFERED],
  ["they lead to different pages", { "/a": redirect("/b"), "/b": byScheme(article(), html()) }, "other-page"],
  ["the twin is missing", { "/a": byScheme(article(), status(404)) }, "twin-fails"],
  ["the twin leads home", { "/a": byScheme(article(), redirect("/")), "/": article() }, "twin-fails"],
  ["the twin breaks off", { "/a": byScheme(article(), { ...article(), fault: "break" }) }, "twin-fails"],
  ["the twin falls back", { "/a": byScheme(article(), toScheme("http", "/a")) }, "falls-back"],
  ["both lead to an http page", { "/a": toScheme("http", "/b"), "/b": article() }, "falls-back"],
  ["a wall stands before both", { "/a": WALL }, "twin-fails"],
  ["the link is broken", { "/a": byScheme(status(404), article()) }, "link-fails"],
  ["the link fails when read", { "/a": byScheme(byMethod(html(), status(403)), article()) }, "link-fails"],
  ["one page for everything", { "*": article() }, "same-as-home"],
  ["one page behind a redirect", { "/": redirect("/en/"), "*": article() }, "same-as-home"],
  ["the home page leads to the link", { "/": redirect("/a"), "/a": article() }, OFFERED],
  ["the home page is down", { "/a": article(), "/": status(503) }, "home-fails"],
  ["the home page is huge", { "/a": article(), "/": bytes(READ_BYTES.bytes + 1) }, OFFERED],
  ["a body at the limit", { "/a": bytes(READ_BYTES.bytes) }, OFFERED],
  ["a body over the limit", { "/a": bytes(READ_BYTES.bytes + 1) }, "too-large"],
  ["the certificate is bad", { "/a": byScheme(article(), status(526)) }, "no-https"],
])("%s", async ([, routes, wanted]) => {
  const url = service.web.site(routes).url("/a#part");
  expect(outcome(await customer.checkOne(url, HTTPS), "https")).toBe(wanted === OFFERED ? twin(url) : wanted);
});

test.concurrent("each page is read once for a host's links, the home page too", async () => {
  const site = service.web.site({ "/": html(), "/a": article("a"), "/b?c=d": article("b") });
  const urls = ["/", "/a", "/a#one", "/a#two", "/b?c=d"].map(site.url);
  const { links } = await customer.check({ urls, ...HTTPS });
  expect(links.map((link: any) => outcome(link, "https"))).toEqual(urls.map(twin));
  expect(overHttps(site).map((visit) => visit.path)).toEqual(["/", "/a", "/b?c=d"]);
});

test.concurrent("a link that redirects to its twin takes no further request", async () => {
  const site = service.web.site({ "/a": byScheme((visit) => redirect(twin(visit.url)), html()) });
  const link = await customer.checkOne(site.url("/a#part"), HTTPS);
  const url = twin(link.url);
  expect(link.suggestions).toEqual([
    { kind: "moved", url },
    { kind: "https", url },
  ]);
  expect(site.requests()).toEqual(["HEAD /a", "HEAD /a"]);
});

test.concurrent("nothing is asked or said unless repairs are wanted, and a cached answer gets them too", async () => {
  const site = service.web.site({ "/a": article() });
  expect(await customer.checkOne(site.url("/a"))).toMatchObject({ suggestions: [], unsuggested: [] });
  expect(site.requests()).toEqual(["HEAD /a"]);
  const link = await customer.checkOne(site.url("/a"), HTTPS);
  expect(link).toMatchObject({ cached: true, suggestions: [{ kind: "https", url: twin(link.url) }] });
});

test.concurrent("a host without https is spared by everyone but its owner", async () => {
  const site = service.web.site({ "*": byScheme(html(), DROP) });
  const { links } = await customer.check({ urls: ["/a", "/b", "/c"].map(site.url), ...HTTPS });
  const other = await service.customer();
  links.push(await other.checkOne(site.url("/d"), HTTPS));
  expect(links.map((link: any) => outcome(link, "https"))).toEqual(Array(4).fill("no-https"));
  expect(overHttps(site).map((visit) => visit.path)).toEqual(["/a", "/a", "/", "/"]);

  site.routes["*"] = html();
  await prove(service, other, site.host);
  expect(outcome(await other.checkOne(site.url(), HTTPS), "https")).toBe(twin(site.url()));
});

test.concurrent("a port is kept, and one without https says nothing about the usual one", async () => {
  const site = service.web.site({
    "/a": (visit) => (visit.url.includes(":8080") ? byScheme(html(), DROP) : html()),
    "/": (visit) => (visit.url.includes(":8080") ? DROP : status(404)),
  });
  const urls = [":8080/a", ":8443/a", "/a"].map(site.url);
  const found = [];
  for (const url of urls) found.push(outcome(await customer.checkOne(url, HTTPS), "https"));
  expect(found).toEqual(["no-https", ...urls.slice(1).map(twin)]);
});

test.concurrent("an excluded twin is not requested", async () => {
  const site = service.web.site({ "/a": article() });
  const link = await customer.checkOne(site.url("/a"), { ...HTTPS, exclude: [`https://${site.host}`] });
  expect(outcome(link, "https")).toBe("not-requested");
  expect(overHttps(site)).toEqual([]);
});

test.concurrent("more hosts than go at once, and more links than one query holds, all get their turn", async () => {
  const homes = Array.from({ length: ORIGINS_AT_ONCE["few-bytes"] + 5 }, () => service.web.site().url());
  const sections = Array.from({ length: 250 }, (_, index) => `${homes[0]}#${index}`);
  const { links } = await customer.check({ urls: [...homes, ...sections], ...HTTPS });
  expect(links.map((link: any) => outcome(link, "https"))).toEqual([...homes, ...sections].sort().map(twin));
});

test.concurrent("hosts with large pages take turns, and lose none of their links", async () => {
  const routes = { "/a": article("a"), "/b": bytes(READ_BYTES["few-bytes"] + 1), "/c": article("c") };
  const sites = Array.from({ length: ORIGINS_AT_ONCE.bytes + 2 }, () => service.web.site(routes));
  const urls = sites.flatMap((site) => Object.keys(routes).map(site.url)).sort();
  const { links } = await customer.check({ urls, ...HTTPS });
  expect(links.map((link: any) => outcome(link, "https"))).toEqual(urls.map(twin));
  for (const site of sites) expect(overHttps(site).filter(({ path }) => path === "/a")).toHaveLength(1);
});
