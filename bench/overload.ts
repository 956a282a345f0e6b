// Doorknock under its own load. Every site here is healthy, so any link that is not ok is a fault of ours.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { findFreePort, startLocalService } from "../src/cli/runtime/local-service.ts";
import { Client } from "../test/support/client.ts";
import { Served } from "../test/support/served.ts";
import { ADMIN_TOKEN } from "../test/support/service.ts";
import { html, linksTo, type Reply, Web } from "../test/support/web.ts";
import { percentile, round, runCheck, secondsOf } from "./stopwatch.ts";

const times = <Item>(count: number, make: (n: number) => Item): Item[] =>
  Array.from({ length: count }, (_, n) => make(n));
const sections = (count: number): Reply =>
  html(
    times(
      count,
      (n) =>
        `<div class="row r${n}"><h2 id="s${n + 1}">Section ${n}</h2><p>Tides, <b>moorings</b> and ferries.</p></div>`,
    ).join(""),
  );
const hostsWith = (web: Web, count: number, reply: Reply, path: string): string[] =>
  times(count, () => web.site({ "*": reply }).url(path));

/** Big lists, and beside them another customer who checks one link after another. */
export async function measureOverload(): Promise<object> {
  const loads: Record<string, (web: Web) => string[][]> = {
    "three lists of 1,000 hosts": (web) => times(3, () => hostsWith(web, 1000, html(), "/a")),
    "1,500 hosts with 300 KB pages": (web) => [hostsWith(web, 1500, sections(3000), "/a#s3000")],
  };
  const rows: Record<string, object> = {};
  for (const [name, listsAt] of Object.entries(loads)) {
    const web = await Web.start();
    const served = await new Served(web).start();
    const [heavy, light] = [await served.customer(), await served.customer()];
    const lists = listsAt(web);
    const small: number[] = [];
    let ok = 0;
    let isOver = false;
    const running = secondsOf(async () => {
      for (const { counts } of await Promise.all(lists.map((urls) => runCheck(heavy, { urls, depth: "content" }))))
        ok += counts.ok;
    }).finally(() => (isOver = true));
    while (!(await sleep(500, isOver)))
      small.push(await secondsOf(() => runCheck(light, { urls: [web.site().url()] })));
    rows[name] = {
      seconds: round(await running),
      notOk: lists.flat().length - ok,
      secondRequests: web.log.length - new Set(web.log.map(({ host }) => host)).size,
      smallCheckMedian: round(percentile(small, 0.5)),
      smallCheckWorst: round(Math.max(...small)),
    };
    await served.remove();
    web.stop();
  }
  return rows;
}

/** The isolate's heap and buffers, each time just after a collection, while every kind of large body is read at once. */
export async function measureHeap(): Promise<object> {
  const web = await Web.start();
  const stateDir = mkdtempSync(join(tmpdir(), "doorknock-heap-"));
  const inspectorPort = await findFreePort(0);
  const local = await startLocalService({
    stateDir,
    inspectorPort,
    upstream: web.address,
    vars: { ADMIN_TOKEN },
    onLog: () => {},
  });
  const quotas = { dailyLinks: 1e6, storedLinks: 1e6 };
  const { apiKey } = await new Client(local.url, ADMIN_TOKEN).must("POST", "/admin/accounts", { name: "heap", quotas });
  const customer = new Client(local.url, apiKey);
  using inspector = await inspect(inspectorPort);

  const huge = sections(140_000);
  const bomb = { headers: { ...huge.headers, "content-encoding": "gzip" }, body: gzipSync(Buffer.alloc(2 ** 28, " ")) };
  const dense = linksTo(...times(20_000, (n) => `mailto:${n}@post.test`));
  const requests = [
    { urls: hostsWith(web, 300, sections(3000), "/a#gone") },
    { urls: hostsWith(web, 100, { ...sections(2000), endless: { chunk: " ", everyMs: 500 } }, "/a#gone") },
    { urls: [...hostsWith(web, 10, huge, "/a#gone"), ...hostsWith(web, 10, bomb, "/a#gone")] },
    ...[...hostsWith(web, 3, huge, "/"), ...hostsWith(web, 5, dense, "/")].map((page) => ({ page })),
  ];
  const idleMb = await inspector.liveMb();
  const samples: number[] = [];
  let unknown = 0;
  let isOver = false;
  const running = secondsOf(async () => {
    for (const { counts } of await Promise.all(requests.map((request) => runCheck(customer, request))))
      unknown += counts.unknown;
  }).finally(() => (isOver = true));
  while (!(await sleep(500, isOver))) samples.push(await inspector.liveMb());
  const figures = {
    seconds: round(await running),
    unknown,
    idleMb,
    peakMb: Math.max(...samples),
    samples: samples.length,
  };
  await local.stop();
  web.stop();
  rmSync(stateDir, { recursive: true, force: true });
  return [figures];
}

async function inspect(port: number): Promise<Disposable & { liveMb(): Promise<number> }> {
  const targets = (await (await fetch(`http://127.0.0.1:${port}/json`)).json()) as Record<string, string>[];
  const socket = new WebSocket(targets.find(({ id }) => id?.endsWith("doorknock"))?.webSocketDebuggerUrl ?? "");
  await once(socket, "open");
  const replies = new Map<number, (result: any) => void>();
  socket.addEventListener("message", ({ data }) => {
    const { id, result } = JSON.parse(data);
    replies.get(id)?.(result);
  });
  const call = (method: string, params = {}): Promise<any> =>
    new Promise((resolve) =>
      socket.send(JSON.stringify({ id: replies.set(replies.size + 1, resolve).size, method, params })),
    );
  await call("HeapProfiler.startSampling", { samplingInterval: 2 ** 30 });
  return {
    async liveMb() {
      // workerd never answers `collectGarbage`, but V8 collects in full before it gives a profile.
      await call("HeapProfiler.getSamplingProfile");
      const { usedSize, backingStorageSize } = await call("Runtime.getHeapUsage");
      return round((usedSize + backingStorageSize) / 2 ** 20);
    },
    [Symbol.dispose]: () => socket.close(),
  };
}
