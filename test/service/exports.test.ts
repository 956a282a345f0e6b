import { afterAll, beforeAll, expect, test } from "vitest";
import type { Client } from "../support/client.ts";
import { type Service, startService } from "../support/service.ts";
import { html } from "../support/web.ts";

let service: Service;
let customer: Client;
let path: string;
let site: ReturnType<Service["web"]["site"]>;

beforeAll(async () => {
  service = await startService();
  customer = await service.customer();
  site = service.web.site({ "/": html('<a href="/a">Fine</a>\n<a href="/z">=1+1</a>'), "/a": html() });
  path = `/v1/checks/${(await customer.check({ page: site.url() })).id}/export`;
});
afterAll(() => service.stop());

test("CSV is the default, has problems first, and holds no formula", async () => {
  const { headers, body } = await customer.call("GET", path);
  expect(headers.get("content-type")).toBe("text/csv; charset=utf-8");
  expect(headers.get("content-disposition")).toBe('attachment; filename="links.csv"');
  const rows = body.trim().split("\r\n");
  expect(rows.map((row) => row.split(",", 2))).toEqual([
    ["url", "verdict"],
    [site.url("/z"), "broken"],
    [site.url("/a"), "ok"],
  ]);
  expect(rows[1]).toContain(",2,'=1+1,");
});

test("each format can be narrowed to some verdicts", async () => {
  expect(await customer.must("GET", `${path}?format=JUnit&verdict=broken`)).toContain('tests="1" failures="1"');
  expect(await customer.must("GET", `${path}?format=markdown`)).toContain(`## Broken\n\n- \`${site.url("/z")}\``);
  const report = await customer.must("GET", `${path}?format=json&verdict=ok`);
  expect(report).toMatchObject({ state: "done", counts: { total: 2 }, links: [{ url: site.url("/a") }] });
});

test("an export runs over many pages of links", async () => {
  const urls = Array.from({ length: 1200 }, (_, index) => `mailto:reader${index}@harbour.test`);
  const { id } = await customer.ended(await customer.start({ urls }));
  const { links } = await customer.must("GET", `/v1/checks/${id}/export?format=json`);
  expect(links.map((link) => link.url)).toEqual(urls.sort());
});

test("only the owner gets it, and only in a known format", async () => {
  expect((await service.anyone.call("GET", path)).status).toBe(401);
  expect((await (await service.customer()).call("GET", path)).status).toBe(404);
  expect((await customer.call("GET", `${path}?format=pdf`)).body.errors[0].field).toBe("format");
});
