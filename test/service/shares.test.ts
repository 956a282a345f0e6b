import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Service, startService } from "../support/service.ts";

let service: Service;

beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

async function sharedCheck() {
  const customer = await service.customer();
  const { id } = await customer.check({ urls: ["http://no-such-host.test/"] });
  const share = async () => new URL((await customer.must("POST", `/v1/checks/${id}/share`)).url).pathname;
  return { customer, id, share, path: await share() };
}

const statusOf = async (path: string) => (await service.anyone.call("GET", path)).status;

describe.concurrent("a shared report", () => {
  test("is open to anyone with its address, is not indexed and does not give the check's id away", async () => {
    const { id, path } = await sharedCheck();
    expect(path).toMatch(/^\/reports\/shr_[\da-f]{32}$/);
    for (const address of [path, `${path}/links.csv`]) {
      const { status, headers, body } = await service.anyone.call("GET", address);
      expect(status).toBe(200);
      expect(headers.get("x-robots-tag")).toContain("noindex");
      expect(body).toContain("no-such-host.test");
      expect(body).not.toContain(id);
    }
    expect(await statusOf(`/reports/${id}`)).toBe(404);
  });

  test("keeps its address until it is revoked, and then gets a new one", async () => {
    const { customer, id, path, share } = await sharedCheck();
    expect(await share()).toBe(path);
    await customer.must("DELETE", `/v1/checks/${id}/share`);
    const renewed = await share();
    expect(await Promise.all([path, `${path}/links.csv`, renewed].map(statusOf))).toEqual([404, 404, 200]);
  });

  test("is shared and revoked by its owner alone", async () => {
    const [{ id, path }, stranger] = await Promise.all([sharedCheck(), service.customer()]);
    for (const method of ["POST", "DELETE"]) {
      expect((await stranger.call(method, `/v1/checks/${id}/share`)).status).toBe(404);
      expect((await service.anyone.call(method, `/v1/checks/${id}/share`)).status).toBe(401);
    }
    expect(await statusOf(path)).toBe(200);
  });

  test("goes with its check", async () => {
    const { customer, id, path } = await sharedCheck();
    await customer.must("DELETE", `/v1/checks/${id}`);
    expect(await statusOf(path)).toBe(404);
    expect(await service.sql("SELECT * FROM shares WHERE check_id = ?", id)).toEqual([]);
  });

  test("is shut while the account is suspended", async () => {
    const { customer, path } = await sharedCheck();
    await service.sql("UPDATE accounts SET is_suspended = 1 WHERE id = ?", customer.id);
    expect(await statusOf(path)).toBe(404);
  });

  test("is not to be had of the service's own checks, which have no account either", async () => {
    const { id } = await sharedCheck();
    await service.sql("UPDATE checks SET account_id = NULL WHERE id = ?", id);
    expect(await statusOf(`/reports/${id}`)).toBe(404);
  });
});
