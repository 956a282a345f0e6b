import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { until } from "../support/client.ts";
import { answerChallenge } from "../support/endpoint.ts";
import { OPEN_SIGN_UP } from "../support/person.ts";
import { type Service, startService } from "../support/service.ts";
import { html, linksTo, redirect, status } from "../support/web.ts";
import { axeViolations, type Browser, startBrowser } from "./browser.ts";

const HOSTILE = `"><img src=x onerror=alert(1)>`;
const PHONE = { width: 320, height: 640 };
const JOURNEY = { timeout: 400_000 };

let service: Service;
let browser: Browser;

beforeAll(async () => {
  [service, browser] = await Promise.all([startService(OPEN_SIGN_UP), startBrowser()]);
});
afterAll(async () => {
  await Promise.all([service.stop(), browser.stop()]);
  expect([service.errors(), service.web.tooSoon()]).toEqual([[], []]);
});

const press = (page: Page, name: string) =>
  page.getByRole("button", { name }).filter({ visible: true }).first().click();
const follow = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).first().click();
const see = (page: Page, text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor();

async function signInMail(email: string): Promise<string> {
  const { text } = await until(async () =>
    (await service.mails()).findLast(({ to, subject }) => to === email && subject.startsWith("Sign in")),
  );
  return text;
}

/** No axe violation in light or dark, and nothing wider than a small phone. */
async function audit(page: Page) {
  const wide = page.viewportSize() ?? PHONE;
  expect(await axeViolations(page), page.url()).toEqual([]);
  await page.setViewportSize(PHONE);
  expect(await page.evaluate("document.documentElement.scrollWidth"), page.url()).toBe(PHONE.width);
  await page.setViewportSize(wide);
}

test.concurrent("an agency signs up, gets a site fixed, brings in its client, and leaves", JOURNEY, async () => {
  const { web } = service;
  const outside = ["mended", "known", "old", "older"].map(() => web.site({}));
  const [mended, known, ...old] = outside.map((one) => one.url("/page"));
  const moved = web.site({ "/old": redirect("/new"), "/new": html() });
  const site = web.site({
    "/": linksTo(mended, "/news"),
    "/news": html(
      `<a href="${known}">${HOSTILE.replaceAll("<", "&lt;")}</a> ${[...old, moved.url("/old")].map((url) => `<a href="${url}">link</a>`)}`,
    ),
  });
  const { page, faults } = await browser.open({ permissions: ["clipboard-read", "clipboard-write"] });
  const row = (url: string) => page.locator(`li[data-key="${url}"]`);
  const clipboard = () => page.evaluate<string>("navigator.clipboard.readText()");

  // By keyboard from the sign-in page to the first findings.
  await page.goto(service.url);
  await follow(page, "Make a free account");
  const typeInto = async (id: string, text: string) => {
    await page.locator(`#${id}:focus`).waitFor();
    await audit(page);
    await page.keyboard.type(`${text}\n`);
  };
  await typeInto("email", "ann@agency.test");
  await typeInto("code", /^\d+$/m.exec(await signInMail("ann@agency.test"))?.[0] as string);
  await typeInto("address", site.host);
  await see(page, "Broken, not yet confirmed");
  await audit(page);

  await follow(page, "Prove that it is yours");
  await see(page, "The page has no doorknock-verification meta tag");
  await see(page, "No proof yet");
  await audit(page);
  await press(page, "Copy : Send them this guide");
  const webmaster = await browser.open({ permissions: ["clipboard-read", "clipboard-write"] });
  await webmaster.page.goto(await clipboard());
  await audit(webmaster.page);
  site.routes["/"] = html(
    `<a href="${mended}">Tides</a> <a href="/news">News</a>`,
    "Home",
    (await webmaster.page.getByText("<meta").textContent()) as string,
  );
  await until(async () => {
    await webmaster.page
      .getByRole("button", { name: "Check now" })
      .click({ timeout: 500 })
      .catch(() => {});
    return webmaster.page.getByText("is proven").isVisible();
  });
  await follow(page, "See its links");
  await row(old[1]).waitFor();

  // All of this happens in place.
  await page.evaluate("window.isSamePage = true");
  outside[0].routes["/page"] = html();
  await row(mended).getByRole("button", { name: "Recheck" }).dblclick();
  await row(mended).getByText("it works now").waitFor();
  await row(known).getByText("Dismiss…").click();
  await row(known).getByLabel("Why it is dismissed").fill(HOSTILE);
  await audit(page);
  await page.keyboard.press("Enter");
  await see(page, "1 link dismissed");
  await page.getByRole("searchbox").pressSequentially(outside[2].host);
  await row(old[1]).waitFor({ state: "detached" });
  await page.getByRole("searchbox").fill("");
  for (const url of old) await row(url).getByRole("checkbox").check();
  await audit(page);
  expect(await page.evaluate("window.isSamePage")).toBe(true);

  const siteUrl = page.url().split("?")[0];
  const other = await page.context().newPage();
  for (const path of [
    "/pages",
    "/history",
    `/link?url=${known}`,
    "?show=dismissed",
    "?show=all&text=none",
    "/report",
    "/nothing",
  ]) {
    await other.goto(siteUrl + path);
    await audit(other);
  }
  await other.goto(`${siteUrl}?show=dismissed`);
  expect(await other.locator("q").textContent()).toBe(HOSTILE);
  await other.goto(`${siteUrl}?show=working`);
  await press(other, "Copy the replacement");
  expect(await other.evaluate("navigator.clipboard.readText()")).toBe(moved.url("/new"));
  await other.close();

  await press(page, "Exclude…");
  expect((await page.getByLabel("Patterns").inputValue()).split("\n")).toHaveLength(2);
  await audit(page);
  await press(page, "Exclude");
  await see(page, "2 patterns excluded");
  expect(await page.locator(".watched > li").count()).toBe(0);
  await press(page, "Run now");
  await page.locator(".run progress").waitFor();
  await page.locator(".run").waitFor({ state: "detached" });

  await follow(page, "Settings");
  await page.getByLabel("Add an address").fill("nobody");
  await page.keyboard.press("Enter");
  await page.locator("#email[aria-invalid]:focus").waitFor();
  await audit(page);
  await page.getByLabel("Add an address").fill("client@agency.test");
  await page.keyboard.press("Enter");
  await see(page, "Has yet to agree");
  expect(await page.getByLabel("Add an address").inputValue()).toBe("");
  await press(page, "Pause checking");
  await see(page, "Resume checking");

  await follow(page, "Checks");
  await page.getByText("Or check a list").click();
  await page
    .getByLabel("Or upload a file")
    .setInputFiles({ name: "links.csv", mimeType: "text/csv", buffer: Buffer.from(`url\n${known}\n`) });
  await audit(page);
  await press(page, "Check the list");
  await page.locator(".summary.done").waitFor();
  await press(page, "Share");
  await see(page, "/reports/shr_");
  await audit(page);
  await press(page, "Stop sharing");
  await see(page, "no longer works");

  const endpoint = web.site({ "*": (visit) => (visit.method === "POST" ? status(204) : answerChallenge(visit)) });
  await follow(page, "Webhooks");
  await page.getByLabel("Address", { exact: true }).fill(endpoint.url("/hook"));
  await press(page, "Add the webhook");
  await see(page, "whsec_");
  await audit(page);
  await press(page, "Send a test");
  await see(page, "Delivered");
  await audit(page);

  await follow(page, "Keys");
  await page.getByLabel("Name of your first key").fill(HOSTILE);
  await page.getByRole("button", { name: "Make a key" }).dblclick();
  await page.locator(".secret:focus").waitFor();
  await audit(page);
  await page.reload();
  expect([await page.locator(".items > li").count(), await page.locator(".secret").count()]).toEqual([1, 0]);

  await follow(page, "Team");
  await page.getByLabel("Name of the team").fill(HOSTILE);
  await press(page, "Save");
  await see(page, "The name is saved");
  await page.getByLabel("E-mail address").fill("client@agency.test");
  await page.getByLabel("Guest").check();
  await page.getByLabel(site.host).check();
  await audit(page);
  await press(page, "Send the invitation");
  await see(page, "is invited");

  const client = await browser.open({ viewport: PHONE });
  const invitation = await until(async () =>
    (await service.mails()).find(({ subject }) => subject.includes("invited")),
  );
  await client.page.goto(/http\S+/.exec(invitation.text)?.[0] as string);
  await client.page.getByLabel("E-mail address").fill("client@agency.test");
  await press(client.page, "Mail me a link");
  await client.page.goto(/http\S+/.exec(await signInMail("client@agency.test"))?.[0] as string);
  await audit(client.page);
  await press(client.page, "Sign in");
  await see(client.page, "You are invited");
  await audit(client.page);
  await press(client.page, "Join");
  await follow(client.page, site.host);
  await follow(client.page, "Client report");
  await client.page.emulateMedia({ media: "print" });
  expect(await client.page.locator("body").innerText()).toMatch(/^"><img src=x/);

  for (const path of ["/privacy", "/app", "/app/checks", "/app/usage", "/app/teams", "/app/team"]) {
    await page.goto(service.url + path);
    await audit(page);
  }
  const [download] = await Promise.all([page.waitForEvent("download"), follow(page, "Export everything")]);
  expect(JSON.parse(await readFile(await download.path(), "utf8")).monitors[0].links).toContainEqual(
    expect.objectContaining({ url: known, note: HOSTILE }),
  );
  await page.getByText("Delete the team…").click();
  await page.getByLabel("Type the team’s name").fill(HOSTILE);
  await press(page, "Delete the team for good");
  await see(page, "The team is deleted");
  await page.locator(".menu summary").click();
  await follow(page, "Your account");
  await page.getByText("Delete my account…").click();
  await page.getByLabel("Type your address").fill("ann@agency.test");
  await audit(page);
  await press(page, "Delete my account for good");
  await see(page, "Your account is deleted");
  expect((await client.page.reload())?.status()).toBe(404);
  expect([...faults, ...webmaster.faults, ...client.faults]).toEqual([]);
});

test.concurrent("without JavaScript, on a phone, a free check becomes a watched page", JOURNEY, async () => {
  const outside = [service.web.site({}), service.web.site({})];
  const urls = outside.map((one) => one.url("/gone"));
  const site = service.web.site({ "/article": linksTo(...urls) });
  const { page } = await browser.open({ javaScriptEnabled: false, viewport: PHONE });
  const reloadUntil = (text: string) =>
    until(async () => {
      await page.reload();
      return page.getByText(text).first().isVisible();
    });
  await page.goto(service.url);
  await page.getByLabel("Address of the page").fill(site.url("/article"));
  await press(page, "Check its links");
  await see(page, "2 links checked");
  await follow(page, "Keep watching this page");
  await page.getByLabel("E-mail address").fill("ben@blog.test");
  await press(page, "Mail me a link");
  await page.goto(/http\S+/.exec(await signInMail("ben@blog.test"))?.[0] as string);
  await press(page, "Sign in");
  expect(await page.getByLabel("Address").inputValue()).toBe(site.url("/article"));
  await press(page, "Start watching");
  await page.waitForURL(/mon_/);
  await reloadUntil("Broken, not yet confirmed");
  expect(await page.getByText("Select all").isVisible()).toBe(false);

  outside[0].routes["/gone"] = html();
  for (const url of urls) await page.getByLabel(`Select ${url}`).check();
  await page.locator(".bulk").getByRole("button", { name: "Recheck" }).click();
  await page.waitForURL(/rechecked=/);
  await reloadUntil("it works now");
  await page.getByRole("searchbox").fill(outside[1].host);
  await press(page, "Search");
  await page.getByLabel(`Select ${urls[1]}`).check();
  await page.locator(".bulk").getByLabel("Why it is dismissed").fill("Known");
  await page.keyboard.press("Enter");
  await see(page, "1 link dismissed");
  expect(await page.getByRole("searchbox").inputValue()).toBe(outside[1].host);

  // Reloading a reply posts its form again, as a double click does.
  await follow(page, "Keys");
  await page.getByLabel("Name of your first key").fill("CI");
  await press(page, "Make a key");
  const key = await page.locator(".secret code").textContent();
  await page.reload();
  expect([await page.locator(".secret code").textContent(), await page.locator(".items > li").count()]).toEqual([
    key,
    1,
  ]);

  await page.locator(".menu summary").click();
  await press(page, "Sign out");
  await see(page, "You are signed out");
  await page.goto(`${service.url}/app`);
  expect(new URL(page.url()).pathname).toBe("/signin");
});
