import { parseHTML } from "linkedom";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { REASONS } from "../../src/rules/verdict/reasons.ts";
import { until } from "../support/client.ts";
import { cdx } from "../support/repairs.ts";
import { type Service, startService } from "../support/service.ts";
import { prove } from "../support/sites.ts";
import { file, html, linksTo, redirect } from "../support/web.ts";

const SIGNUP_URL = "https://accounts.test/join";
const PAGES = ["/", "/bot", "/abuse", "/docs"];

let service: Service;
let visitors = 0;

beforeAll(async () => {
  service = await startService({ vars: { SIGNUP_URL } });
});

afterAll(async () => {
  const errors = service.errors();
  await service.stop();
  expect(errors).toEqual([]);
});

async function open(path: string) {
  const reply = await service.anyone.call("GET", path);
  const { document } = parseHTML(reply.body);
  const all = (selector: string) => [...document.querySelectorAll(selector)];
  return { ...reply, document, all, text: document.querySelector("main")?.textContent };
}

function post(path: string, fields: Record<string, string>, headers = {}) {
  return service.anyone.call("POST", path, String(new URLSearchParams(fields)), {
    "content-type": "application/x-www-form-urlencoded",
    "cf-connecting-ip": `198.51.100.${++visitors}`,
    ...headers,
  });
}

async function freeReport(page: string) {
  const path = (await post("/", { page })).headers.get("location");
  await service.anyone.ended(path.split("/").at(-1));
  return { path, ...(await open(path)) };
}

async function sharedReport(request: object) {
  const customer = await service.customer();
  const { id } = await customer.ended(await customer.start(request));
  return new URL((await customer.must("POST", `/v1/checks/${id}/share`)).url).pathname;
}

describe.concurrent("every page", () => {
  test.for([...PAGES, "/no-such-page"])("%s is under a strict policy", async (path) => {
    const { headers, all } = await open(path);
    expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'/);
    expect(headers.get("content-security-policy")).not.toMatch(/unsafe|\*|https?:/);
    expect(headers.get("referrer-policy")).toBe("same-origin");
    expect(all("[style], style, script:not([src])")).toEqual([]);
  });

  test.for(PAGES)("%s links only to what is there", async (path) => {
    const { all, document } = await open(path);
    const targets = new Set(all("[href], [src]").map((node) => node.getAttribute("href") ?? node.getAttribute("src")));
    for (const target of targets) {
      if (target.startsWith("#")) expect(document.getElementById(target.slice(1)), target).not.toBeNull();
      else if (target.startsWith("/")) expect((await service.anyone.call("GET", target)).status, target).toBe(200);
      else expect([SIGNUP_URL, "mailto:operator@localhost"]).toContain(target);
    }
  });

  test("is missed in HTML, and an API route in JSON", async () => {
    const [page, route] = await Promise.all(
      ["/nothing", "/v1/nothing"].map((path) => service.anyone.call("GET", path)),
    );
    expect([page.status, page.headers.get("content-type")]).toEqual([404, expect.stringContaining("text/html")]);
    expect(route.body).toMatchObject({ status: 404, type: "urn:doorknock:problem:not-found" });
  });

  test("has assets that are sent only when they have changed, an icon and a robots.txt", async () => {
    const { headers } = await service.anyone.call("GET", "/assets/base.css");
    const again = await service.anyone.call("GET", "/assets/base.css", undefined, {
      "if-none-match": headers.get("etag"),
    });
    expect(again.status).toBe(304);
    expect((await fetch(`${service.url}/favicon.ico`)).headers.get("content-type")).toContain("image/svg+xml");
    expect((await service.anyone.call("GET", "/robots.txt")).body).toContain("Disallow: /v1/");
  });
});

describe.concurrent("a form", () => {
  test.for([
    [{}, 303],
    [{ "sec-fetch-site": "same-origin" }, 303],
    [{ "sec-fetch-site": "cross-site" }, 403],
    [{ "sec-fetch-site": "same-site" }, 403],
    [{ origin: "https://elsewhere.test" }, 403],
    [{ origin: "null" }, 403],
  ] as const)("posted with %o gets %i", async ([headers, expected]) => {
    expect((await post("/", { page: service.web.site().url() }, headers)).status).toBe(expected);
  });

  test("on another site lists no host", async () => {
    const fields = { host: "victim.test", email: "a@example.org" };
    expect((await post("/abuse", fields, { origin: "https://elsewhere.test" })).status).toBe(403);
    expect((await post("/abuse", fields, { origin: service.url })).status).toBe(200);
  });

  test.for(["/", "/abuse"])("at %s refuses a body that is no form, or is too large", async (path) => {
    expect((await post(path, {}, { "content-type": "multipart/form-data" })).status).toBe(400);
    expect((await post(path, { page: "a".repeat(200_000) })).status).toBe(413);
  });

  test("files a report once when it is reloaded, and doubts a host that does not exist", async () => {
    const { host } = service.web.site();
    for (const _ of [1, 2])
      expect((await post("/abuse", { host, email: "ann@mail.test" })).body).toContain("Requests have stopped");
    expect(await service.sql("SELECT 1 FROM reports WHERE host = ?", host)).toHaveLength(1);
    expect(await (await service.customer()).checkOne(`http://no-dns.${host}/`)).toMatchObject({
      reason: "do-not-crawl",
    });

    const { body } = await post("/abuse", { host: "mispelt-site.test", email: "ann@mail.test" });
    expect([body.includes("Requests have stopped"), body.includes("DNS knows no site")]).toEqual([false, true]);
  });

  test("says when a report waits for review", async () => {
    await service.sql("INSERT INTO protected_hosts (domain, host, created_at) VALUES ('big.test', 'shop.big.test', 0)");
    const { body } = await post("/abuse", { host: "big.test", email: "a@example.org" });
    expect(body).toMatch(/waits for review.*shop\.big\.test.*is listed already/s);
    const whollyHeld = await post("/abuse", { host: "shop.big.test", email: "a@example.org" });
    expect(whollyHeld.body).toContain("waits for review");
    expect(whollyHeld.body).not.toContain("listed already");
  });

  test("for a host with www offers to report the domain too, unless that is a public suffix", async () => {
    const offerAfter = async (host: string) =>
      /href="(\/abuse\?[^"]*)"/.exec((await post("/abuse", { host, email: "www@example.org" })).body)?.[1];
    const form = await open(await offerAfter("https://www.mine.test/page"));
    expect(form.all("#host")[0].getAttribute("value")).toBe("mine.test");
    expect([await offerAfter("blog.mine.test"), await offerAfter("www.gov.uk")]).toEqual([undefined, undefined]);
  });
});

describe.concurrent("a report", () => {
  test("gives a link's label, line, redirects and new address", async () => {
    const other = service.web.site({ "/old": redirect("/newer"), "/newer": redirect("/new", 308), "/new": html() });
    const site = service.web.site({ "/": html(`\n\n<a href="${other.url("/old")}">Tide tables</a>`) });
    const row = (await freeReport(site.url())).all(".rows > li")[0].textContent;
    for (const fact of ["Tide tables", "Line 3", `301 → ${other.url("/newer")}`, `308 → ${other.url("/new")}`]) {
      expect(row).toContain(fact);
    }
    expect(row).toContain(`Moved to${other.url("/new")}`);
  });

  test("shows links that have a replacement first, and the rest as they stand on the page", async () => {
    const [a, b, c] = ["a", "b", "c"].map((name) => service.web.site({}, { host: `${name}.order.test` }).url());
    service.web.site({ "*": cdx({ [b]: ["20190102030405 200"] }) }, { host: "web.archive.org" });
    const page = service.web.site({ "/": linksTo(c, a, b) }).url();
    const rows = (await open(await sharedReport({ page, suggest: ["archive"] }))).all(".rows > li");
    expect(rows.map((row) => row.getAttribute("data-key"))).toEqual([b, c, a]);
    expect(rows[0].textContent).toContain(`Archive copyhttps://web.archive.org/web/20190102030405/${b}`);
    expect(rows[1].textContent).toContain("No archive copy");
  });

  test("says that every link works only when none was left out", async () => {
    const headlineFor = async (count: number) => {
      const ids = Array.from({ length: count }, (_, at) => `n${at}`);
      const site = service.web.site({ "/": html(ids.map((id) => `<a id="${id}" href="#${id}">note</a>`).join("")) });
      return (await freeReport(site.url())).all(".headline h2")[0].textContent;
    };
    expect(await Promise.all([60, 61].map(headlineFor))).toEqual(["Every link works", "No broken links found"]);
  });

  test("of a file that is no page does not call it a working link", async () => {
    const { all, text } = await freeReport(service.web.site({ "/": file("application/pdf") }).url());
    expect(text).toContain("It is not an HTML page");
    expect(all(".group h2").map((heading) => heading.textContent)).toEqual(["The page itself"]);
    expect(all(".rows > li")).toEqual([]);
  });

  test("says how many links were left out, and where to get an account", async () => {
    const site = service.web.site({ "/": linksTo(...Array.from({ length: 65 }, (_, at) => `mailto:${at}@a.test`)) });
    const { text, all } = await freeReport(site.url());
    expect(text).toContain("5 more links left out");
    expect(all(`.notices [href="${SIGNUP_URL}"]`)).toHaveLength(1);
    expect(all(".rows > li")).toHaveLength(60);
  });

  test("of a mistyped address says why, and leads back to the form", async () => {
    const { text, all } = await freeReport("mistyped.test");
    expect(text).toContain("The host name does not exist.");
    const form = await open(all(".notices a")[0].getAttribute("href"));
    expect(form.all("#page")[0].getAttribute("value")).toBe("https://mistyped.test/");
  });

  test("is searched by international names, redirects, pages and later labels, in its counts and its CSV too", async () => {
    const shop = service.web.site(undefined, { host: "xn--bcher-kva.test" });
    const moved = service.web.site({ "/old": redirect("/harbour-new"), "*": html() });
    const anchors = [
      `<a href="${shop.url()}">Shop</a>`,
      `<a href="${moved.url("/old")}">First</a>`,
      `<a href="${moved.url("/old")}">Second</a>`,
    ];
    const page = service.web.site({ "/timetable": html(`${anchors.join("")}<a href="htp://a.test/">Typo</a>`) });
    const start = await sharedReport({ page: page.url("/timetable") });
    const search = (text, path = start) => open(`${path}?${new URLSearchParams({ text })}`);
    const labels = async (text) => (await search(text)).all(".name bdi").map((node) => node.textContent);
    for (const text of ["BÜCH", "bücher.test", "https://bücher.test/"])
      expect(await labels(text), text).toEqual(["Shop"]);
    expect([await labels("harbour-new"), await labels("second")]).toEqual([["First"], ["Second"]]);
    expect(await labels("timetable")).toHaveLength(3);

    const { all } = await search("second");
    expect(all("nav[aria-label=Filter] strong").map((node) => node.textContent)).toEqual(["1", "0", "0", "0", "1"]);
    for (const link of all("nav[aria-label=Filter] a, [href*='links.csv']"))
      expect(link.getAttribute("href")).toContain("text=second");
    const csv = Buffer.from(
      await (await fetch(`${service.url}${start}/links.csv?text=second`)).arrayBuffer(),
    ).toString();
    expect([csv[0], csv.trimEnd().split("\r\n").length]).toEqual(["\uFEFF", 2]);
  });

  test("that is unfinished says so in its CSV's name, is never cached, and says “so far” only while it runs", async () => {
    const customer = await service.customer();
    const id = await customer.start({ urls: ["htp://a.test/", service.web.site({ "*": { fault: "hang" } }).url()] });
    const { pathname } = new URL((await customer.must("POST", `/v1/checks/${id}/share`)).url);
    await until(async () => (await open(pathname)).text.includes("1 broken link so far"));
    expect((await service.anyone.call("GET", `${pathname}/links.csv`)).headers.get("content-disposition")).toContain(
      "incomplete",
    );
    expect((await service.anyone.call("GET", pathname)).headers.get("cache-control")).toBe("no-store");
    await customer.must("POST", `/v1/checks/${id}/cancel`);
    expect((await open(pathname)).text).not.toContain("so far");
  });

  test("of a free check holds the links that are broken without a request, however many others there are", async () => {
    const others = Array.from({ length: 65 }, () => service.web.site().url());
    const { text } = await freeReport(
      service.web.site({ "/": linksTo(...others, "htp://a.test/", "#no-such-part") }).url(),
    );
    expect(text).toContain("2 broken links");
  });

  test("is searched by address or label, in any letter case, and keeps the search from page to page", async () => {
    const many = Array.from({ length: 70 }, (_, at) => `<a href="mailto:crew${at}@a.test">Crew</a>`);
    const few = '<a href="ftp://a.test/Küche">Menu</a> <a href="htp://b.test/">ÜBER 100% "Якорь"</a>';
    const start = await sharedReport({ page: service.web.site({ "/": html(many.join("") + few) }).url() });
    const search = (text) => open(`${start}?${new URLSearchParams({ text })}`);
    const found = async (text) => (await search(text)).all(".name .url").map((node) => node.textContent);
    for (const text of [" B.TEST ", "über", "%  ", '"якорь"'])
      expect(await found(text), text).toContain("htp://b.test/");
    for (const text of ["menu", "Küche", "k%c3%bcche"]) expect(await found(text)).toEqual(["ftp://a.test/K%C3%BCche"]);
    const letters = String.fromCodePoint(...Array.from({ length: 400 }, (_, at) => 0x370 + at));
    for (const text of ["label", "_", "\0", "<b>'", letters]) {
      expect((await search(text)).text, text).toContain("No link here has");
    }
    const next = await open((await search("CREW")).all("[rel=next]")[0].getAttribute("href"));
    expect(next.all(".name .url")).toHaveLength(10);
    expect(next.all("[name=text]")[0].getAttribute("value")).toBe("CREW");
  });

  test("of many links comes a page at a time, with each link once", async () => {
    const urls = Array.from({ length: 275 }, (_, at) => `mailto:reader${at}@a.test?subject=a&b`);
    const start = await sharedReport({ urls: [...urls, "htp://typo.test/"] });
    const pages: string[][] = [];
    for (let path = start; path; ) {
      const { all } = await open(path);
      pages.push(all(".group.skipped .name .url").map((node) => node.textContent));
      path = all("[rel=next]")[0]?.getAttribute("href");
    }
    expect(pages.map((page) => page.length)).toEqual([60, 100, 100, 15]);
    expect(pages.flat()).toEqual(urls.sort());
    expect((await open(`${start}?show=working`)).text).toContain("There are none.");
    expect((await open(`${start}?cursor=nonsense`)).status).toBe(400);
  });
});

test("a report of 20,000 links reads a few hundred rows for a page, and its CSV has them all", async () => {
  const path = await sharedReport({ urls: ["mailto:a@a.test"] });
  const [{ check_id: id }] = await service.sql("SELECT check_id FROM shares WHERE token = ?", path.split("/").at(-1));
  await service.object("CHECKS", id).sql(
    `WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
     INSERT INTO links (url, host, position, verdict, result, source_count, sources, inputs)
     SELECT 'http://large.test/' || i, 'large.test', i, iif(i % 2, 'blocked', 'unknown'),
       json_object('reason', iif(i % 2, 'forbidden', 'timeout'), 'status', NULL, 'redirects', json_array(), 'checkedAt', 0),
       0, '[]', '[]' FROM n`,
  );
  const rowsRead = () => service.meter().then((meter) => meter.d1RowsRead + meter.objectRowsRead);
  await service.sql("UPDATE checks SET total = 20001, blocked = 10000, unknown = 10000 WHERE id = ?", id);
  for (const query of ["", "?show=unverified", "?show=working"]) {
    const before = await rowsRead();
    expect((await open(path + query)).text).toContain("20,001 links checked");
    expect((await rowsRead()) - before, query).toBeLessThan(500);
  }
  expect((await open(`${path}?text=test/19999`)).all(".name")).toHaveLength(1);
  const rows = (await service.anyone.must("GET", `${path}/links.csv?show=unverified`)).trim().split("\r\n");
  expect(new Set(rows.slice(1)).size).toBe(20_000);
});

describe.concurrent("the pages for look-up", () => {
  test("/bot names the user agent that sites see", async () => {
    const site = service.web.site();
    await freeReport(site.url());
    expect((await open("/bot")).text).toContain(`User-Agent: ${site.visits()[0].headers["user-agent"]}`);
  });

  test("/bot names each address that a site is asked for and that nobody linked to", async () => {
    const [customer, site] = [await service.customer(), service.web.site({ "/": html() })];
    const { id } = await customer.must("POST", "/v1/sites", { host: site.host });
    await customer.call("POST", `/v1/sites/${id}/verify`, { method: "wordpress" });
    await customer.call("POST", "/v1/webhooks", { url: site.url() });
    await prove(customer, site);
    await customer.check({ site: site.url() });
    const asked = new Set(site.visits().map(({ path }) => path.replace(/^\/\?(\w+_challenge)=.*/, "$1")));
    asked.delete("/");
    expect(asked.size).toBe(5);
    expect((await open("/bot")).all("#requests code").map((code) => code.textContent)).toEqual(
      expect.arrayContaining([...asked]),
    );
  });

  test("/docs shows no request that is only an outline", async () => {
    const requests = (await open("/docs")).all("pre").map((node) => node.textContent);
    expect(requests.filter((request) => request.includes("--json")).length).toBeGreaterThan(15);
    expect(requests.filter((request) => /--json.*…/.test(request))).toEqual([]);
  });

  test("/docs has every route and every reason", async () => {
    const [{ all, text }, { paths }] = await Promise.all([open("/docs"), service.anyone.must("GET", "/openapi.json")]);
    const shown = all("summary").map((summary) => summary.textContent.split(" ", 2).join(" "));
    for (const [path, operations] of Object.entries(paths)) {
      for (const method of Object.keys(operations)) expect(shown).toContain(`${method.toUpperCase()} ${path}`);
    }
    for (const { message } of Object.values(REASONS)) expect(text).toContain(message);
    expect(text).not.toMatch(/undefined|\[object/);
  });
});
