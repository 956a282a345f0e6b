import { afterAll, beforeAll, expect, test } from "vitest";
import { until } from "../support/client.ts";
import { type Service, startService } from "../support/service.ts";

let service: Service;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

test("a report lists the host and is confirmed by mail", async () => {
  const site = service.web.site();
  const filed = await service.anyone.must("POST", "/v1/do-not-crawl", { host: site.url("/a"), email: "me@owner.test" });
  expect(filed).toEqual({ state: "listed", host: site.host, held: [] });
  expect((await (await service.customer()).checkOne(site.url())).reason).toBe("do-not-crawl");
  expect(await until(async () => (await service.mails())[0])).toMatchObject({ to: "me@owner.test" });
  expect(service.errors()).toEqual([]);
});
