// The CPU time that workerd spends on one link's page: `node bench/reading.ts`. It needs Linux.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { Miniflare } from "miniflare";
import { readWranglerConfig } from "../src/cli/runtime/project.ts";

const page = (body: string, title = "Harbour notes"): Buffer =>
  Buffer.from(`<!doctype html><html><head><title>${title}</title></head><body>${body}</body></html>`);
const sections = (count: number): string =>
  Array.from(
    { length: count },
    (_, n) =>
      `<div class="row r${n}"><h2 id="s${n + 1}">Section ${n}</h2><p>Tides, <b>moorings</b> and ferries.</p></div>`,
  ).join("");
const data = JSON.stringify(
  Array.from({ length: 5000 }, (_, n) => ({ slug: `tide-${n}`, text: "High water at noon, low at six." })),
);

const CASES = [
  { name: "the request alone", body: page(""), read: "nothing", reason: "ok" },
  { name: "an article of 300 KB", body: page(sections(3000)), read: "signs", reason: "ok" },
  { name: "its last section", body: page(sections(3000)), fragment: "#s3000", reason: "ok" },
  { name: "the same with gzip", body: gzipSync(page(sections(3000))), isGzip: true, fragment: "#s3000", reason: "ok" },
  { name: "a section that it lacks", body: page(sections(3000)), fragment: "#summary", reason: "missing-fragment" },
  { name: "the last section of 3 MB", body: page(sections(30_000)), fragment: "#s30000", reason: "ok" },
  {
    name: "300 KB of data in a script",
    body: page(`${sections(200)}<script>${data}</script>`),
    fragment: "#s1",
    reason: "ok",
  },
  { name: "an error page", body: page("<h1>Page not found</h1>", "Not found"), read: "signs", reason: "error-page" },
];
const REQUESTS = 300;

const WORKER = `
  import { Share } from "./src/probe/admission.ts";
  import { send } from "./src/probe/request.ts";
  import { toResult } from "./src/rules/verdict/result.ts";
  export default {
    async fetch(request, env) {
      const { url, read = "anchors", fragment = "" } = await request.json();
      let result;
      for (let count = 0; count < ${REQUESTS}; count++) {
        using share = new Share([]);
        const outcome = await send({ url, method: "GET", read, fragments: [fragment] }, { PUBLIC_URL: "https://bench.test" }, env.WEB, share);
        result = toResult(url + fragment, { redirects: [], finalUrl: url, outcome }, outcome.reading, 0);
      }
      return new Response(result.reason);
    },
  };`;

const server = createServer({ requireHostHeader: false }, ({ url = "" }, response) => {
  const { body, isGzip } = CASES[Number(url.split("/").at(-1))];
  response.writeHead(200, {
    "content-type": "text/html; charset=utf-8",
    ...(isGzip && { "content-encoding": "gzip" }),
  });
  response.end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");

const { outputFiles } = buildSync({
  stdin: { contents: WORKER, resolveDir: `${import.meta.dirname}/..` },
  bundle: true,
  format: "esm",
  conditions: ["workerd", "worker", "browser"],
  external: ["cloudflare:*", "node:*"],
  write: false,
});
const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
const config = {
  name: "reading",
  compatibilityDate: readWranglerConfig().compatibility_date,
  manifest: { mainModule: "worker.js", modules: { "worker.js": { type: "esm", contents: outputFiles[0].text } } },
  env: { WEB: { type: "external", address, http: { style: 1 } } },
};
const miniflare = new Miniflare({ cf: false, enableDevRegistry: false, logRequests: false, workers: [{ config }] });
await miniflare.ready;
const workerd = execFileSync("pgrep", ["-P", `${process.pid}`, "workerd"], { encoding: "utf8" }).trim();
const cpuMs = (): number => Number.parseInt(readFileSync(`/proc/${workerd}/schedstat`, "utf8"), 10) / 1e6;

const rows: Record<string, { cpuMs: number }> = {};
for (const [index, { name, read, fragment, reason }] of CASES.entries()) {
  const body = JSON.stringify({ url: `http://site.test/${index}`, read, fragment });
  const timesMs: number[] = [];
  for (let round = 0; round < 3; round++) {
    const startMs = cpuMs();
    const found = await (await miniflare.dispatchFetch("http://localhost/", { method: "POST", body })).text();
    if (found !== reason) throw new Error(`${name}: ${found}`);
    timesMs.push((cpuMs() - startMs) / REQUESTS);
  }
  rows[name] = { cpuMs: Number(timesMs.sort((a, b) => a - b)[1].toFixed(2)) };
}
console.table(rows);
await miniflare.dispose();
server.close().closeAllConnections();
