import { afterAll, beforeAll, expect, test } from "vitest";
import { HOUR_MS } from "../../src/rules/limits.ts";
import { type Client, until } from "../support/client.ts";
import { outcome } from "../support/repairs.ts";
import { type Service, startService } from "../support/service.ts";

let service: Service;
let customer: Client;
beforeAll(async () => {
  service = await startService();
  customer = await service.customer();
});
afterAll(() => service.stop());

const failures = () => service.errors().filter((error) => error.event === "errand-failed").length;

/** Starts a check whose repair errand dies each time that it tries to save. */
async function startDoomed() {
  await service.sql("CREATE TRIGGER doom BEFORE UPDATE OF repairs ON links BEGIN SELECT raise(ABORT, 'doomed'); END");
  const before = failures();
  const id = await customer.start({ urls: [service.web.site().url()], suggest: ["https"] });
  await until(() => failures() > before);
  return id;
}

async function sweep() {
  await service.skip(HOUR_MS);
  await service.cron();
}

test("a check waits for a repair that was lost, and the sweep sends it again", async () => {
  const id = await startDoomed();
  expect(await customer.must("GET", `/v1/checks/${id}`)).toMatchObject({ state: "running", counts: { pending: 0 } });
  await service.sql("DROP TRIGGER doom");
  await sweep();
  const { state, links } = await customer.finish(id);
  expect([state, outcome(links[0], "https")]).toEqual(["done", links[0].url.replace("http:", "https:")]);
});

test("a repair that is lost time and again ends as not known, and the verdicts stand", async () => {
  const id = await startDoomed();
  await service.sql("UPDATE checks SET resends = 3 WHERE id = ?", id);
  await sweep();
  const { state, links } = await customer.finish(id);
  expect([state, links[0].verdict, outcome(links[0], "https")]).toEqual(["done", "ok", "our-fault"]);
});
