import { text } from "node:stream/consumers";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Service, startService } from "../support/service.ts";
import { html, status } from "../support/web.ts";
import { axeViolations, type Browser, startBrowser } from "./browser.ts";

const PHONE = { width: 360, height: 740 };

let service: Service;
let browser: Browser;
let visitors = 0;

beforeAll(async () => {
  [service, browser] = await Promise.all([startService(), startBrowser()]);
});

afterAll(async () => {
  const [tooSoon, errors] = [service.web.tooSoon(), service.errors()];
  await Promise.all([browser.stop(), service.stop()]);
  expect({ tooSoon, errors }).toEqual({ tooSoon: [], errors: [] });
});

async function visit(path: string, { from = `198.51.100.${++visitors}`, ...options } = {}) {
  const opened = await browser.open({ ...options, extraHTTPHeaders: { "cf-connecting-ip": from } });
  await opened.page.goto(service.url + path);
  return { ...opened, from };
}

async function submit(page: Page, address: string) {
  await page.getByLabel("Address of the page").fill(address);
  await page.keyboard.press("Enter");
}

const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true }).waitFor();
const groupsOf = (page: Page) => page.locator(".group h2").allTextContents();
const overflows = (page: Page) => page.evaluate("document.documentElement.scrollWidth > innerWidth");

/** A page with a link of each kind. The last of them is broken too, but does not answer until `release` is called. */
function mixedPage() {
  let release: () => void;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const links = {
    Working: service.web.site().url(),
    Missing: service.web.site({}).url("/gone"),
    Walled: service.web.site({ "*": status(403) }).url(),
    Mail: "mailto:office@example.org",
    Late: service.web.site({ "*": () => held.then(() => status(410)) }).url(),
  };
  const anchors = Object.entries(links).map(([label, url]) => `<a href="${url}">${label}</a>`);
  return { url: service.web.site({ "/": html(anchors.join("\n")) }).url(), links, release };
}

describe("the free check", () => {
  test("shows results as they arrive, problems first, and keeps the focus meanwhile", async () => {
    const { page, faults } = await visit("/", { permissions: ["clipboard-read", "clipboard-write"] });
    const mixed = mixedPage();
    await submit(page, mixed.url);
    await page.getByText("4 of 5 links checked").waitFor();
    const filter = page.getByRole("link", { name: "Could not verify" });
    await filter.focus();
    mixed.release();
    await heading(page, "2 broken links");
    expect(await filter.evaluate((link) => link === document.activeElement)).toBe(true);
    expect(await groupsOf(page)).toEqual(["Broken 2", "Could not verify 1", "Skipped 1", "Working 1"]);
    expect(await page.title()).toContain("2 broken links");
    expect(await page.getByRole("link", { name: "Download" }).textContent()).toBe("Download CSV");
    expect(await axeViolations(page)).toEqual([]);

    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByText("Copied").waitFor();
    expect(await page.evaluate("navigator.clipboard.readText()")).toBe(page.url());

    const updated = await page.locator("#live").innerHTML();
    await page.reload();
    expect(updated).toBe(await page.locator("#live").innerHTML());
    expect(faults).toEqual([]);
  });

  test("works without JavaScript, filter and download included", async () => {
    const { page } = await visit("/", { javaScriptEnabled: false });
    const mixed = mixedPage();
    await submit(page, mixed.url);
    await page.waitForURL(/chk_/);
    mixed.release();
    await heading(page, "2 broken links");

    await page.getByRole("link", { name: "Could not verify" }).click();
    await page.waitForURL(/show=/);
    expect(await groupsOf(page)).toEqual(["Could not verify 1"]);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("as CSV").click()]);
    const rows = (await text(await download.createReadStream())).trim().split("\r\n");
    expect(rows.map((row) => row.split(",")[0])).toEqual(["url", mixed.links.Walled]);
  });

  test("is searched on a phone", async () => {
    const { page, faults } = await visit("/", { viewport: PHONE });
    const anchors = Array.from({ length: 12 }, (_, at) => `<a href="mailto:crew${at}@example.org">Crew ${at}</a>`);
    await submit(page, service.web.site({ "/": html(`${anchors.join("")}<a href="/gone">Old crew</a>`) }).url());
    await heading(page, "1 broken link");
    await page.getByRole("searchbox").fill("old");
    await page.keyboard.press("Enter");
    await page.getByText("End the search").waitFor();
    expect(await page.locator(".name bdi").allTextContents()).toEqual(["Old crew"]);
    expect([await axeViolations(page), await overflows(page), faults]).toEqual([[], false, []]);
  });

  test("works by keyboard alone", async () => {
    const { page } = await visit("/");
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("Tab", "Enter", "Tab");
    await page.keyboard.type(service.web.site({ "/": html('<a href="/gone">Gone</a>') }).url());
    await press("Tab", "Enter");
    await heading(page, "1 broken link");

    // Past the page's address, the two buttons and "All links".
    await press("Tab", "Enter", ...Array(5).fill("Tab"), "Enter");
    await page.waitForURL(/show=broken/);
    expect(await groupsOf(page)).toEqual(["Broken 1"]);
  });

  test("hands a mistyped address back, with the cause", async () => {
    const { page } = await visit("/");
    await submit(page, '"><b>no address');
    await page.getByText("Give a web address").waitFor();
    expect(await page.locator("#page[aria-invalid]").inputValue()).toBe('"><b>no address');
    expect(await axeViolations(page)).toEqual([]);

    await submit(page, "mistyped.test");
    await heading(page, "The check failed");
    expect(await axeViolations(page)).toEqual([]);
  });

  test("refuses a second check, and links to the first only in the browser that made it", async () => {
    const { page, from } = await visit("/");
    await submit(page, service.web.site({ "/": html('<a href="/gone">Gone</a>') }).url());
    await heading(page, "1 broken link");
    const report = new URL(page.url()).pathname;
    await page.goto(service.url);
    const neighbour = (await visit("/", { from, javaScriptEnabled: false })).page;

    for (const each of [page, neighbour]) {
      await submit(each, service.web.site().url());
      expect(await each.getByRole("alert").textContent()).toMatch(/one free check a day.*midnight UTC.*in about \d+/);
    }
    expect(await page.getByRole("link", { name: "earlier report" }).getAttribute("href")).toBe(report);
    expect(await neighbour.content()).not.toContain("chk_");
    expect(await axeViolations(page)).toEqual([]);
  });
});

test("hostile labels and URLs stay text, in a live update, on a phone and in the CSV", async () => {
  const markup = '<img src=x onerror="alert(1)"></a><script>alert(2)</script>';
  const urls = ["javascript:alert(3)", "JaVa&#9;Script:alert(4)", "data:text/html,<script>alert(5)</script>"];
  const site = service.web.site({
    "/": html(
      `<a href='http://a b/"><img src=x onerror=alert(6)>'>${markup.replaceAll("<", "&lt;")}</a>
       <a href="http://gone.test/${"w".repeat(400)}">=HYPERLINK("http://evil.test")${"W".repeat(80)}</a>
       ${urls.map((url) => `<a href="${url}">run</a>`).join("")}`,
    ),
  });
  const { page, faults } = await visit("/", { viewport: PHONE });
  await submit(page, site.url());
  await heading(page, "2 broken links");

  expect(await page.locator(".rows bdi").allTextContents()).toContain(markup);
  expect(await page.locator("#live").locator("img, script").count()).toBe(0);
  const schemes = await page.locator("main a").evaluateAll((links) => links.map((link: any) => link.protocol));
  // While sign-up is closed, the report offers to write to the operator.
  expect(new Set(schemes)).toEqual(new Set(["http:", "mailto:"]));
  expect(await overflows(page)).toBe(false);
  expect(await (await page.request.get(`${page.url()}/links.csv`)).text()).toContain(`"'=HYPERLINK(`);
  expect(faults).toEqual([]);
});

test("a javascript: URL in a customer's list is shown, and is no link", async () => {
  const customer = await service.customer();
  const { id } = await customer.check({ urls: ["javascript:alert(1)"] });
  const { page } = await visit(new URL((await customer.must("POST", `/v1/checks/${id}/share`)).url).pathname);
  expect(await page.locator(".rows").textContent()).toContain("javascript:alert(1)");
  expect(await page.locator(".rows a").count()).toBe(0);
  expect(await axeViolations(page)).toEqual([]);
});

test.for([true, false])("the abuse form lists a host, with JavaScript %s", async (javaScriptEnabled) => {
  const site = service.web.site();
  const { page } = await visit("/abuse", { javaScriptEnabled });
  const expectNoViolations = async () => javaScriptEnabled && expect(await axeViolations(page)).toEqual([]);
  await page.getByLabel("Your site", { exact: true }).fill("co.uk");
  await page.getByLabel("Your e-mail address").fill("owner@example.org");
  await page.getByLabel("Message").fill("</textarea><b>Please stop.");
  await page.getByRole("button", { name: "Stop the requests" }).click();
  expect(await page.locator("#host-fault").textContent()).toContain("public suffix");
  expect(await page.getByLabel("Message").inputValue()).toBe("</textarea><b>Please stop.");
  await expectNoViolations();

  await page.getByLabel("Your site", { exact: true }).fill(site.url("/some/page").toUpperCase());
  await page.keyboard.press("Enter");
  await heading(page, "Requests have stopped");
  await expectNoViolations();
  expect((await (await service.customer()).checkOne(site.url())).reason).toBe("do-not-crawl");
});

test.for(["/", "/bot", "/abuse", "/docs", "/no-such-page"])("%s is accessible and fits a phone", async (path) => {
  const { page, faults } = await visit(path, { viewport: PHONE });
  await page.evaluate("for (const entry of [...document.querySelectorAll('details')].slice(0, 4)) entry.open = true");
  expect(await axeViolations(page)).toEqual([]);
  expect(await overflows(page)).toBe(false);
  expect(faults).toEqual([]);
});
