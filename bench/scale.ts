import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { LIMITS } from "../src/rules/limits.ts";
import { Served } from "../test/support/served.ts";
import { html, type Reply, Web } from "../test/support/web.ts";
import { addLinkWeb } from "./link-web.ts";
import { round, runCheck, secondsOf } from "./stopwatch.ts";
import { asCustomerOf, timeRound } from "./workloads.ts";

/** Runs `work` against a new service, and adds the resident memory of its workerd, before and at the peak. */
async function withMemory(work: (served: Served) => Promise<object>): Promise<object> {
  const web = await Web.start();
  const served = await new Served(web).start();
  const workerd = execFileSync("pgrep", ["-P", `${served.pid}`, "workerd"], { encoding: "utf8" }).trim();
  const residentMb = (): number => Number(execFileSync("ps", ["-o", "rss=", workerd], { encoding: "utf8" })) >> 10;
  const idleMb = residentMb();
  let peakMb = idleMb;
  const sampler = setInterval(() => (peakMb = Math.max(peakMb, residentMb())), 500);
  const figures = await work(served);
  peakMb = Math.max(peakMb, residentMb());
  clearInterval(sampler);
  await served.remove();
  web.stop();
  return { ...figures, idleMb, peakMb };
}

/** One link a host, at the size of `wide` and at ten times that. */
export async function measureWidth(seed: number): Promise<object[]> {
  const rows: object[] = [];
  for (const hosts of [2000, 20_000]) {
    const time = (served: Served): Promise<object> =>
      timeRound(served.web, addLinkWeb(served.web, { hosts, busiest: 1 }, seed), () => asCustomerOf(served));
    rows.push(await withMemory(time));
  }
  return rows;
}

export async function measureBodies(): Promise<object> {
  const paragraph = (n: number): string =>
    `<p>${"The tide came in, and went out again. ".repeat(400)}<a href="mailto:${n}@post.test">Write</a></p>\n`;
  const full = html(
    Array.from({ length: Math.floor(LIMITS.pageBytes / paragraph(1e6).length) }, (_, n) => paragraph(n)).join(""),
  );
  const gzip = { ...full.headers, "content-encoding": "gzip" };
  const cases: Record<string, Reply[]> = {
    "one page of 15 MB": [full],
    "ten at once": Array(10).fill(full),
    "gzip that unpacks to 1 GB": [{ headers: gzip, body: gzipSync(Buffer.alloc(2 ** 30, " ")) }],
    "an endless body": [{ ...html(), endless: { chunk: paragraph(0).repeat(64), everyMs: 1 } }],
    "a body that drips": [{ ...html(), endless: { chunk: " ", everyMs: 500 } }],
  };
  const rows: Record<string, object> = {};
  for (const [name, replies] of Object.entries(cases)) {
    rows[name] = await withMemory(async (served) => {
      const customer = await served.customer();
      const pages = replies.map((reply) => served.web.site({ "/": reply }).url());
      return { seconds: round(await secondsOf(() => Promise.all(pages.map((page) => runCheck(customer, { page }))))) };
    });
  }
  return rows;
}
