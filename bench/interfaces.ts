import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Folders, run } from "../test/cli/command.ts";
import type { Client } from "../test/support/client.ts";
import { Served } from "../test/support/served.ts";
import { html, linksTo, redirect, Web } from "../test/support/web.ts";
import { round, runCheck, secondsOf } from "./stopwatch.ts";

interface Bench {
  web: Web;
  customer: Client;
  command(files: Record<string, string>, ...args: string[]): Promise<void>;
}

/** Prepares an input of one size, and gives the work to time. */
type Feature = (size: number, bench: Bench) => Promise<() => Promise<unknown>>;

const ARTICLE = html(`<p>${"The tide came in, and went out again. ".repeat(40)}</p>\n`.repeat(40));
const times = <Item>(length: number, make: (n: number) => Item): Item[] => Array.from({ length }, (_, n) => make(n));

/** Links to one address share a request, which makes a large report quickly. */
async function finishedCheck(links: number, { web, customer }: Bench): Promise<string> {
  const [alive, dead] = [web.site(), web.site({})];
  const page = web.site({ "/": linksTo(...times(links, (n) => (n % 12 ? alive : dead).url(`/notes#tide-${n}`))) });
  return (await runCheck(customer, { page: page.url() })).id;
}

/** Each host gets one link, so that politeness hides as little as it can. */
const listOf =
  (terms: object): Feature =>
  async (hosts, { web, customer }) => {
    const urls = times(hosts, () => web.site({ "/": html(), "*": ARTICLE }).url("/tides"));
    return () => runCheck(customer, { urls, ...terms });
  };

const FEATURES: Record<string, [sizes: number[], Feature]> = {
  "API: depth status, hosts": [[50, 500], listOf({})],
  "API: depth content, hosts": [[50, 500], listOf({ depth: "content" })],
  "API: https comparison, hosts": [[50, 500], listOf({ suggest: ["https"] })],
  "API: CSV export, links": [
    [200, 20_000],
    async (links, bench) => {
      const id = await finishedCheck(links, bench);
      return () => bench.customer.must("GET", `/v1/checks/${id}/export?format=csv`);
    },
  ],
  "page: report, links": [
    [200, 20_000],
    async (links, bench) => {
      const { url } = await bench.customer.must("POST", `/v1/checks/${await finishedCheck(links, bench)}/share`);
      return () => bench.customer.must("GET", new URL(url).pathname);
    },
  ],
  "command: crawl of an unpaced own site, pages": [
    [100, 1000],
    async (pages, { command }) => {
      const server = createServer(({ url = "" }, response) => {
        const page = Number(/^\/(\d*)$/.exec(url)?.[1] ?? Number.NaN);
        const links = [...times(20, (n) => n), ...times(10, (n) => (page * 10 + n) % pages)];
        response.writeHead(Number.isNaN(page) ? 404 : 200, ARTICLE.headers);
        response.end(`${linksTo(...links.map((n) => `/${n}`)).body}${ARTICLE.body}`);
      });
      await once(server.listen(0, "127.0.0.1").unref(), "listening");
      const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
      return () => command({}, "check", "--site", host, "--allow-host", host, "--max-pages", "2000");
    },
  ],
  "command: fix --write, Markdown files": [
    [20, 2000],
    async (files, { web, command }) => {
      const [steady, moved] = [web.site(), times(20, () => web.site({ "/old": redirect("/new"), "/new": html() }))];
      // Forty links in each file, and one that has moved in every tenth.
      const text = (n: number): string =>
        [
          `# Note ${n}`,
          ...times(20, (k) => `See [the tide](${steady.url()}) and [a note](${k}.md).`),
          n % 10 === 0 ? `[Ferry times](${moved[(n / 10) % 20]?.url("/old")})` : "",
        ].join("\n\n");
      const folder = Object.fromEntries(times(files, (n) => [`${n}.md`, text(n)]));
      return () => command(folder, "fix", "--only", "moved", "--write", ".");
    },
  ],
};

/** Each feature, through the interface that people use it by, on a small and a large input. */
export async function measureInterfaces(): Promise<object[]> {
  const web = await Web.start();
  const served = await new Served(web).start();
  const folders = new Folders();
  const bench: Bench = {
    web,
    customer: await served.customer({ dailyLinks: 1_000_000 }),
    async command(files, ...args) {
      const { code, stdout, stderr } = await run(folders.with(files), [...args, "--upstream", web.address]);
      if (code !== 0) throw new Error(stdout + stderr);
    },
  };
  const rows: object[] = [];
  for (const [feature, [sizes, prepare]] of Object.entries(FEATURES)) {
    for (const size of sizes)
      rows.push({ feature, size, seconds: round(await secondsOf(await prepare(size, bench)), 2) });
  }
  folders.remove();
  await served.remove();
  web.stop();
  return rows;
}
