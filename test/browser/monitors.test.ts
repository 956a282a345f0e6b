import { afterAll, beforeAll, expect, test } from "vitest";
import { type Client, until } from "../support/client.ts";
import { ALIVE, type Seeded, seedLinks, seedMonitor, seedTrend } from "../support/notices.ts";
import { type Service, startService } from "../support/service.ts";
import { axeViolations, type Browser, startBrowser } from "./browser.ts";

const HOSTILE = `"><img src=x onerror=alert(1)></title></svg><script>alert(2)</script>`;
const PHONE = { width: 320, height: 640 };

let service: Service;
let browser: Browser;
let customer: Client;
let monitor: Seeded;
let addresses: Record<string, string>;

async function invite(email: string) {
  await customer.must("POST", `/v1/monitors/${monitor.id}/recipients`, { email });
  const { text } = await until(async () => (await service.mails()).find(({ to }) => to === email));
  return /http\S+/.exec(text)?.[0] as string;
}

beforeAll(async () => {
  [service, browser] = await Promise.all([startService(), startBrowser()]);
  customer = await service.customer();
  monitor = await seedMonitor(service, customer, { name: HOSTILE, kind: "urls", target: null });
  const sources = [{ page: `https://harbour.test/${HOSTILE}`, line: 3, label: HOSTILE }];
  await seedLinks(service, monitor, [
    { url: `https://x.test/${"long".repeat(100)}`, event: "link.dead", sources, sourceCount: 9 },
    { url: "javascript:alert(3)", event: "link.dead", suggestions: [{ kind: "archive", url: "javascript:alert(4)" }] },
    { url: `https://x.test/${HOSTILE}`, event: "link.recovered", ...ALIVE },
    { url: "https://x.test/silent", health: "unreachable", reason: "timeout", status: null, sources },
    { url: "https://x.test/shaky", health: "failing" },
    { url: "https://x.test/known", dismissed: true },
  ]);
  await seedTrend(service, monitor, {
    40: { working: 6 },
    9: { working: 1, unconfirmed: 5 },
  });
  await service.sql("UPDATE monitors SET source_error = ?1, pause = ?1", HOSTILE);
  await customer.must("POST", "/v1/sites", { host: "harbour.test" });
  await service.sql("UPDATE sites SET proven_until = 1, renewal_failure = ?", HOSTILE);
  addresses = {
    report: monitor.reportUrl,
    "list of dead links": `${monitor.reportUrl}?show=dead`,
    "view by page": `${monitor.reportUrl}?show=pages`,
    overview: (await customer.must("POST", "/v1/overview")).url,
    invitation: await invite("ann@harbour.test"),
  };
});
afterAll(() => Promise.all([service.stop(), browser.stop()]));

test.each(["report", "list of dead links", "view by page", "overview", "invitation"])(
  "the %s is accessible, fits a phone, and shows hostile text as text",
  async (name) => {
    const { page, faults } = await browser.open();
    await page.goto(addresses[name] as string);
    expect(await axeViolations(page)).toEqual([]);
    await page.setViewportSize(PHONE);
    await page.evaluate("document.querySelector('details')?.setAttribute('open', '')");
    expect(await axeViolations(page)).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.width);
    expect(await page.innerText("main")).toContain(HOSTILE);
    expect(await page.locator("script, [onerror], [href^='javascript:']").count()).toBe(0);
    expect(faults).toEqual([]);
  },
);

test("without JavaScript, the overview leads to a report, its trend in words, and its dismissed links", async () => {
  const { page } = await browser.open({ javaScriptEnabled: false });
  await page.goto(addresses.overview as string);
  await page.click(".monitors a");
  await page.waitForURL(monitor.reportUrl);
  expect(await page.title()).toBe(`3 links to fix, 1 of them not yet confirmed · ${HOSTILE} · Doorknock`);
  expect(await page.getAttribute(".trend svg", "aria-label")).toMatch(
    /no problems.*5 broken, not yet.*2 dead, 1 broken.*1 unreachable/,
  );
  expect(await page.locator(".trend rect > title").count()).toBe(41);
  await page.getByText("Show as a table").click();
  expect(await page.locator("tbody tr:first-child td").allInnerTexts()).toEqual(["2", "1", "1", "6"]);
  await page.getByRole("link", { name: "Dismissed" }).click();
  await page.getByRole("link", { name: "https://x.test/known" }).waitFor();
});

test("the badge is an image that a browser can draw", async () => {
  const { page } = await browser.open();
  await page.goto(monitor.reportUrl);
  const drawn = `const image = new Image(); image.src = "${monitor.badgeUrl}"; image.decode().then(() => image.naturalHeight)`;
  expect(await page.evaluate(drawn)).toBe(20);
});

test("without JavaScript, an address is confirmed and unsubscribed by its buttons", async () => {
  const { page } = await browser.open({ javaScriptEnabled: false });
  const state = async () =>
    (await customer.must("GET", `/v1/monitors/${monitor.id}/recipients`)).items.find(
      ({ email }) => email === "bo@harbour.test",
    ).state;
  await page.goto(await invite("bo@harbour.test"));
  expect(await state()).toBe("pending");
  await page.getByRole("button", { name: "Yes, send them" }).click();
  await page.getByRole("heading", { name: "You get these link reports" }).waitFor();
  expect(await state()).toBe("confirmed");
  await page.getByRole("button", { name: "Unsubscribe" }).click();
  await page.getByRole("heading", { name: "You are unsubscribed" }).waitFor();
  expect(await state()).toBe("unsubscribed");
});
