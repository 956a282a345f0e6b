import { afterAll, expect, test } from "vitest";
import { HOUR_MS } from "../../src/rules/limits.ts";
import { until } from "../support/client.ts";
import { outcome } from "../support/repairs.ts";
import { startService } from "../support/service.ts";

const service = await startService();
const customer = await service.customer();
afterAll(() => service.stop());

const failures = () => service.errors().filter((error) => error.event === "step-failed").length;

/** Starts a check whose repair cannot read D1. The port is in no other query. */
async function startDoomed() {
  const { host } = service.web.site();
  const id = await customer.start({ urls: [`http://${host}:8123/`], suggest: ["https"], maxAge: 0 });
  const before = failures();
  await until(() => failures() > before);
  return id;
}

test("a check waits for a repair that was lost, and makes it after a restart", async () => {
  await service.control({ poison: ":8123" });
  const id = await startDoomed();
  expect(await customer.must("GET", `/v1/checks/${id}`)).toMatchObject({ state: "running", counts: { pending: 0 } });
  await service.object("CHECKS", id).reset();
  await service.control({ poison: "" });
  await service.object("CHECKS", id).fireAlarm();
  const { state, links } = await customer.finish(id);
  expect([state, outcome(links[0], "https")]).toEqual(["done", links[0].url.replace("http:", "https:")]);
});

test("a repair that fails time and again ends as not known, and the verdicts stand", async () => {
  await service.control({ poison: ":8123" });
  const id = await startDoomed();
  await service.skip(HOUR_MS);
  const { state, links } = await customer.finish(id);
  expect([state, links[0].verdict, outcome(links[0], "https")]).toEqual(["done", "ok", "our-fault"]);
});
