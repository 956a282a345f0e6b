import { setTimeout as sleep } from "node:timers/promises";
import { Folders, run } from "../test/cli/command.ts";
import { Served } from "../test/support/served.ts";
import { Web } from "../test/support/web.ts";
import { addLinkWeb, SHAPES } from "./link-web.ts";
import { percentile, round, runCheck, secondsOf } from "./stopwatch.ts";

const RUNS = 5;

/** The waits that a user notices, each the median and the worst of five. */
export async function measureLatency(): Promise<object> {
  const web = await Web.start();
  const served = await new Served(web).start();
  const [ada, ben] = await Promise.all([served.customer(), served.customer()]);
  const folders = new Folders();
  const rows: Record<string, object> = {};
  const measure = async (name: string, once: (run: number) => Promise<number>): Promise<void> => {
    const seconds: number[] = [];
    while (seconds.length < RUNS) seconds.push(await once(seconds.length + 1));
    rows[name] = { medianSeconds: round(percentile(seconds, 0.5), 2), worst: round(percentile(seconds, 1), 2) };
  };

  // A link to a new host that answers at once, so that nearly all of the time is the command's own.
  const command = (cwd: string): Promise<number> =>
    secondsOf(async () => {
      const flags = ["check", "--urls", "-", "--upstream", web.address];
      const { code, stderr } = await run(cwd, flags, { input: web.site().url() });
      if (code !== 0) throw new Error(stderr);
    });
  await measure("doorknock check, one link, new state", () => command(folders.with()));
  const used = folders.with();
  await command(used);
  await measure("doorknock check, one link, used state", () => command(used));

  for (const workload of ["article", "references"] as const) {
    await measure(`first verdict after the page's answer, ${workload}`, async (seed) => {
      // A service of its own, since the last run's hundreds of objects would still be closing.
      const fresh = await new Served(web).start();
      const customer = await fresh.customer();
      const page = addLinkWeb(web, SHAPES[workload], seed).pages[0]?.url;
      const id = await customer.start({ page });
      while ((await customer.must("GET", `/v1/checks/${id}/links?limit=1`)).items.length === 0) await sleep(100);
      const seconds = (performance.now() - (web.log.findLast(({ url }) => url === page)?.at ?? 0)) / 1000;
      await fresh.remove();
      return seconds;
    });
  }

  const busy = web.site();
  await ada.start({ urls: Array.from({ length: 5000 }, (_, n) => busy.url(`/${n}`)) });
  await measure("one link at a host where 5,000 wait", async (n) => {
    await sleep(300 * n);
    return secondsOf(() => runCheck(ben, { urls: [busy.url(`/mine-${n}`)] }));
  });

  folders.remove();
  await served.remove();
  web.stop();
  return rows;
}
