import { isDeepStrictEqual } from "node:util";
import { until } from "./client.ts";
import { seeded } from "./random.ts";
import { Served } from "./served.ts";
import { sleep } from "./service.ts";
import { prove } from "./sites.ts";
import { html, linksTo, Web } from "./web.ts";

/** Kills the server at random moments of checks and crawls, restarts it on the same state, and lists what went wrong. */
export async function surviveCrashes({ kills, seed }: { kills: number; seed: number }) {
  const random = seeded(seed);
  const web = await Web.start();
  const served = await new Served(web).start();
  try {
    const customer = await served.customer();
    const shared = Array.from({ length: 6 }, () =>
      web.site({
        "*": ({ path }) => ({ ...html(), status: path.endsWith("dead") ? 404 : 200, delayMs: 300 * random() }),
      }),
    );
    const rounds = Array.from({ length: kills }, (_, round) => {
      const urls = shared.map((site, n) => site.url(`/${round}${n === round % 6 ? "-dead" : ""}`));
      const site = web.site({ "/": linksTo("/a", ...urls), "/a": linksTo("/a", ...urls) });
      const request = [{ site: site.url() }, { page: site.url() }, { urls: [...urls, site.url("/a")] }][round % 3];
      return { site, request, urls: [...urls, site.url("/a")], sources: 2 - (round % 3), id: "" };
    });
    await Promise.all(rounds.filter(({ request }) => request.site).map(({ site }) => prove(customer, site)));

    const resumeMs: number[] = [];
    for (const round of rounds) {
      round.id = await customer.start(round.request);
      await sleep(4000 * random() ** 2);
      await served.kill({ alone: round === rounds[1] || random() < 0.3 });
      const [killedAt, asked] = [performance.now(), web.log.length];
      await served.start();
      await until(async () => web.log.length > asked || (await customer.must("GET", `/v1/checks/${round.id}`)).endedAt);
      resumeMs.push((web.log[asked]?.at ?? performance.now()) - killedAt);
    }

    const faults: string[] = [];
    for (const { id, request, urls, sources } of rounds) {
      const { state, counts, links } = await customer.finish(id, 200);
      const expected = urls.toSorted().map((url) => [url, url.endsWith("dead") ? "broken" : "ok", sources]);
      const found = links.map(({ url, verdict, sourceCount }) => [url, verdict, sourceCount]);
      const isRight =
        state === "done" && counts.ok + counts.broken === urls.length && isDeepStrictEqual(found, expected);
      if (!isRight) faults.push(JSON.stringify({ request, state, counts, found }));
    }
    return { faults, tooSoon: web.tooSoon().length, requests: web.log.length, slowestResumeMs: Math.max(...resumeMs) };
  } finally {
    await served.remove();
    web.stop();
  }
}
