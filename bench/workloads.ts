import { Served } from "../test/support/served.ts";
import { Web } from "../test/support/web.ts";
import { addLinkWeb, type LinkWeb, SHAPES, type Shape } from "./link-web.ts";
import { installedPeers } from "./peers.ts";
import { round, runCheck, secondsOf } from "./stopwatch.ts";

/** Checks a page, and gives a way to list its broken links once the clock has stopped. */
type CheckPage = (url: string) => Promise<() => Promise<string[]>>;

/** Each checker starts cold, on a web of its own. `repeat` is a second customer's check of `references`. */
export async function measureWorkloads(seed: number): Promise<object[]> {
  const rows: object[] = [];
  for (const [workload, shape] of Object.entries<Shape>(SHAPES)) {
    const rounds = workload === "references" ? [workload, "repeat"] : [workload];
    for (const [checker, peer] of [["doorknock", null] as const, ...installedPeers(shape.sections !== undefined)]) {
      const web = await Web.start();
      const linkWeb = addLinkWeb(web, shape, seed);
      const served = peer ? null : await new Served(web).start();
      const newUser = async (): Promise<CheckPage> => (served ? asCustomerOf(served) : asUserOf(peer, web));
      for (const name of rounds) rows.push({ workload: name, checker, ...(await timeRound(web, linkWeb, newUser)) });
      await served?.remove();
      web.stop();
    }
  }
  return rows;
}

export function asUserOf(peer: ((page: string, proxy: string) => Promise<string[]>) | null, web: Web): CheckPage {
  return async (url) => {
    const broken = (await peer?.(url, `http://${web.address}`)) ?? [];
    return async () => broken;
  };
}

export async function asCustomerOf(served: Served): Promise<CheckPage> {
  const customer = await served.customer();
  return async (page) => {
    const { id } = await runCheck(customer, { page });
    return async () => (await customer.links(id, "verdict=broken,blocked,unknown,skipped")).map(({ url }) => url);
  };
}

export async function timeRound(web: Web, linkWeb: LinkWeb, newUser: () => Promise<CheckPage>): Promise<object> {
  const { pages, links, floorSeconds } = linkWeb;
  const users = await Promise.all(pages.map(async (page) => ({ ...page, check: await newUser() })));
  const before = { requests: web.log.length, tooSoon: web.tooSoon().length };
  let reports: Awaited<ReturnType<CheckPage>>[] = [];
  const seconds = await secondsOf(async () => {
    reports = await Promise.all(users.map(({ check, url }) => check(url)));
  });
  const found = await Promise.all(reports.map((listBroken) => listBroken()));
  return {
    links,
    floor: round(floorSeconds),
    seconds: round(seconds),
    ratio: round(seconds / floorSeconds, 2),
    requests: web.log.length - before.requests,
    tooSoon: web.tooSoon().length - before.tooSoon,
    wrong: pages.reduce((sum, { dead }, index) => sum + countDifferences(dead, found[index] ?? []), 0),
  };
}

function countDifferences(one: string[], other: string[]): number {
  return 2 * new Set([...one, ...other]).size - new Set(one).size - new Set(other).size;
}
