/** A web studio's account, made through the app's own forms, and run through four weeks of the real service. */

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buildWorkers } from "../scripts/build.ts";
import { interrupted } from "../src/cli/interrupt.ts";
import { startLocalService } from "../src/cli/runtime/local-service.ts";
import type { MonitorView } from "../src/contract/monitors.ts";
import type { SiteView } from "../src/contract/sites.ts";
import { DAY_MS } from "../src/rules/limits.ts";
import { Client, until } from "../test/support/client.ts";
import { Person } from "../test/support/person.ts";
import type { Web } from "../test/support/web.ts";
import { addClientSites, CLIENT_HOSTS } from "./client-sites.ts";
import { startSampleWeb } from "./sample-web.ts";

const DAYS_AGO = [28, 21, 14, 7, 0];

export interface Studio {
  folder: string;
  web: Web;
  /** The cookie of its owner, once the weeks have passed and the folder's state is free to be served. */
  session: Promise<string>;
}

export async function startStudio(folder: string): Promise<Studio> {
  const { web } = await startSampleWeb();
  const session = liveThroughWeeks(folder, web);
  // A failure is for whoever waits for it later.
  session.catch(() => {});
  return { folder, web, session };
}

async function liveThroughWeeks(folder: string, web: Web): Promise<string> {
  let daysAgo = Math.max(...DAYS_AGO);
  addClientSites(web, () => daysAgo);
  await buildWorkers({ "past-worker": "demo/past-worker.ts" }, folder);
  const mails: object[] = [];
  const { url, runCron, stop } = await startLocalService({
    stateDir: join(folder, ".doorknock"),
    scriptPath: join(folder, "past-worker.js"),
    upstream: web.address,
    vars: { SIGNUPS_PER_DAY: 1 },
    logsMail: true,
    onLog: (line) => line.startsWith('{"mail":') && mails.push(JSON.parse(line).mail),
  });
  const setClock = () => fetch(`${url}/clock?behindMs=${daysAgo * DAY_MS}`);
  try {
    await setClock();
    const owner = await Person.signedIn({ url, mails: async () => mails }, "you@northlight.test");
    const api = new Client(url, await owner.makeKey("Nightly build"));
    await setUp(owner, api, web);
    for (daysAgo of DAYS_AGO) {
      await setClock();
      await until(async () => {
        interrupted.throwIfAborted();
        await runCron();
        const { items } = await api.must("GET", "/v1/monitors");
        const now = Date.now() - daysAgo * DAY_MS;
        return items.every(({ running, nextRunAt }: MonitorView) => !running && Date.parse(nextRunAt) > now);
      });
    }
    return owner.cookies.get("session") as string;
  } finally {
    await stop();
  }
}

/** The last site is left without its proof. */
async function setUp(owner: Person, api: Client, web: Web): Promise<void> {
  await owner.post("/app/team/name", { name: "Northlight Studio" });
  for (const host of CLIENT_HOSTS.slice(0, -1)) {
    const { id, token }: SiteView = await api.must("POST", "/v1/sites", { host });
    web.dns.set(`_doorknock.${host}`, { TXT: [token] });
    await api.must("POST", `/v1/sites/${id}/verify`, { method: "dns" });
  }
  const paths: string[] = [];
  for (const address of CLIENT_HOSTS) paths.push((await owner.post("/app/sites", { address })).path);
  await owner.bringIn("member", [], "colleague@northlight.test");
  await owner.bringIn("guest", [paths[0]?.split("/").at(-1) as string], "curator@tidemuseum.test");
}

/** An address that opens the app, signed in. A browser sends a host's cookies to each of its ports. */
export async function startEntrance(serviceUrl: string, session: string): Promise<string> {
  const server = createServer((_, response) => {
    response.writeHead(303, { location: `${serviceUrl}/app`, "set-cookie": `session=${session}; HttpOnly` }).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
