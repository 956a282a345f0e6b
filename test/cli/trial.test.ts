import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { afterAll, describe, expect, test } from "vitest";
import { findFreePort } from "../../src/cli/runtime/local-service.ts";
import { ADMIN_TOKEN } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";
import { type Reply, status, type Visit } from "../support/web.ts";
import { Folders, run } from "./command.ts";

const service = await sharedService({ vars: { WORKER_ZONE: "zone.example" } });
const { web } = service;
const folders = new Folders();
afterAll(() => folders.remove());

async function trial(...args: string[]) {
  const command = ["admin", "trial", ...args, "--api", service.url, "--json"];
  const { code, stdout } = await run(folders.with(), command, { env: { ADMIN_TOKEN } });
  const rows = JSON.parse(stdout);
  return { code, ...Object.groupBy(rows, (row: any) => row.result) } as any;
}

/** The way from Cloudflare to the operator's port. `change` is what Cloudflare does to a request. */
async function forwardingSite(change: (visit: Visit) => Partial<Visit>) {
  const port = await findFreePort(0);
  const forward = ({ method, path, headers }: Visit) =>
    new Promise<Reply>((resolve) => {
      const sent = request({ host: "127.0.0.1", port, method, path, headers, agent: false }, async (reply) => {
        const { "transfer-encoding": _, ...kept } = reply.headers;
        resolve({ status: reply.statusCode, headers: kept as Reply["headers"], body: await buffer(reply) });
      });
      sent.on("error", () => resolve({ fault: "drop" })).end();
    });
  return [web.site({ "*": (visit) => forward({ ...visit, ...change(visit) }) }).url(), "--listen", `127.0.0.1:${port}`];
}

const fromZone = ({ headers }: Visit, zone: string) => ({ ...headers, "cf-worker": zone });

describe.concurrent("the operator's trial", { timeout: 240_000 }, () => {
  test("finds that all holds on a platform that keeps to its documents", async () => {
    const site = await forwardingSite((visit) => ({ headers: fromZone(visit, "zone.example") }));
    const { holds, ...rest } = await trial(...site, "--bad-certificate", web.site({ "*": status(526) }).url());
    expect(rest).toEqual({ code: 0 });
    expect(holds).toHaveLength(15);
  });

  test("names what does not", async () => {
    const site = await forwardingSite((visit) => ({ method: "GET", headers: fromZone(visit, "other.example") }));
    expect(await trial(...site)).toMatchObject({
      code: 1,
      fails: [{ seen: "two checks came as: GET, GET" }, { seen: "other.example" }],
    });
  });

  test("claims nothing that it could not see, and leaves no working key", async () => {
    const [plain, dead] = await Promise.all([trial(web.site().host), trial(web.site({}).url())]);
    expect([plain.code, plain.holds.length, plain["not tried"].length]).toEqual([0, 2, 13]);
    expect([dead.code, dead.fails.length, dead.holds]).toEqual([1, 1, undefined]);
    const { items } = await service.admin.must("GET", "/admin/accounts");
    expect(items.filter((account) => account.suspended).length).toBeGreaterThanOrEqual(2);
  });
});
