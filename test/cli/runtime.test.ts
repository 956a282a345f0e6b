import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { startLocalService } from "../../src/cli/runtime/local-service.ts";
import { readWranglerConfig } from "../../src/cli/runtime/project.ts";
import { Client, until } from "../support/client.ts";
import { ADMIN_TOKEN } from "../support/service.ts";
import { Web } from "../support/web.ts";
import { Folders, launch } from "./command.ts";

const folders = new Folders();
const web = await Web.start();

afterAll(() => {
  web.stop();
  folders.remove();
  expect(web.tooSoon()).toEqual([]);
});

test("the runtime sends no request of its own", async () => {
  const origins = new Set<string>();
  const note = ({ request }: any) => origins.add(String(request.origin));
  subscribe("undici:request:create", note);
  const service = await startLocalService({ stateDir: folders.with(), upstream: web.address, onLog() {} });
  await service.runCron();
  await service.stop();
  unsubscribe("undici:request:create", note);
  expect([...origins]).toEqual([service.url]);
  expect([web.log, web.lookups]).toEqual([[], []]);
});

test("its network refuses this machine, even to a Worker that has no guard", async () => {
  const classes = readWranglerConfig().durable_objects.bindings.map(
    ({ class_name }) => `export class ${class_name} {}`,
  );
  const stateDir = folders.with({
    "worker.js": `${classes.join("\n")}
      export default { fetch: () => fetch("http://${web.address}/").catch(({ message }) => new Response(message)) };`,
  });
  const service = await startLocalService({ stateDir, scriptPath: join(stateDir, "worker.js"), onLog() {} });
  const answer = await (await fetch(service.url)).text().finally(service.stop);
  expect(answer).toContain("is not allowed");
  expect(web.log).toEqual([]);
});

test("a port that is taken just before workerd opens it is exchanged for another", async () => {
  const squatter = createServer().unref();
  const squat = ({ server }: any) => {
    unsubscribe("tracing:net.server.listen:asyncEnd", squat);
    const { port } = server.address();
    server.once("close", () => squatter.listen(port, "127.0.0.1"));
  };
  subscribe("tracing:net.server.listen:asyncEnd", squat);
  const service = await startLocalService({ stateDir: folders.with(), upstream: web.address, onLog() {} });
  const { status } = await new Client(service.url).call("GET", "/health").finally(service.stop);
  expect([status, squatter.listening]).toEqual([200, true]);
  squatter.close();
});

test.concurrent("a suspended run keeps its folder, and goes on when it is woken", async () => {
  const [site, other] = [web.site(), web.site()];
  const cwd = folders.with();
  const check = (urls: string[]) =>
    launch(cwd, ["check", "--upstream", web.address, "--urls", "-"], { input: urls.join("\n") });
  const first = check(["/a", "/b", "/c"].map(site.url));
  await until(() => site.visits().length > 0);
  first.signal("SIGSTOP");
  const second = check([other.url()]);
  await until(() => second.output.stderr.includes("Waiting for another run")).finally(() => first.signal("SIGCONT"));
  expect(other.visits()).toEqual([]);
  expect(await first.ended).toMatchObject({ code: 0, stdout: "3 links: 3 ok.\n" });
  expect(await second.ended).toMatchObject({ code: 0, stdout: "1 link: 1 ok.\n" });
});

test.concurrent("a service whose workerd dies goes on with its checks, at the same pace", async ({
  onTestFinished,
}) => {
  const children: ChildProcess[] = [];
  const note = (event: any) => children.push(event.process);
  subscribe("child_process", note);
  const vars = { ADMIN_TOKEN };
  const service = await startLocalService({ stateDir: folders.with(), upstream: web.address, vars, onLog() {} });
  unsubscribe("child_process", note);
  onTestFinished(service.stop);
  await service.startCron();
  const { apiKey } = await new Client(service.url, ADMIN_TOKEN).must("POST", "/admin/accounts", { name: "tester" });
  const customer = new Client(service.url, apiKey);
  const site = web.site();
  const id = await customer.start({ urls: ["/a", "/b", "/c"].map(site.url) });
  await until(() => site.visits().length > 0);
  expect(children.find((child) => child.spawnfile.endsWith("workerd"))?.kill("SIGKILL")).toBe(true);
  await until(() => new Set(site.visits().map(({ path }) => path)).size === 3, 30);
  expect((await customer.ended(id)).counts.ok).toBe(3);
});
