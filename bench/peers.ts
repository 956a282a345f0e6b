import { execFile, spawnSync } from "node:child_process";

interface Peer {
  flags: string[];
  fragmentsFlag: string;
  findBroken(report: any): { url: string }[];
}

/** lychee is held to our pace. linkinator has no such setting. */
const PEERS: Record<string, Peer> = {
  lychee: {
    flags: ["--no-progress", "--format=json", "--host-request-interval=1s", "--host-concurrency=1"],
    fragmentsFlag: "--include-fragments",
    findBroken: (report) => Object.values<{ url: string }[]>(report.error_map).flat(),
  },
  linkinator: {
    flags: ["--format", "json"],
    fragmentsFlag: "--check-fragments",
    findBroken: (report) => report.links.filter((link: { state: string }) => link.state === "BROKEN"),
  },
};

/** By name: checks a page through a proxy, and gives the broken links. Only the peers that are on PATH and run. */
export function installedPeers(readsFragments = false): [string, (page: string, proxy: string) => Promise<string[]>][] {
  return Object.entries(PEERS)
    .filter(([name]) => spawnSync(name, ["--help"]).status === 0)
    .map(([name, { flags, fragmentsFlag, findBroken }]) => [
      name,
      async (page, proxy) => {
        const env = { PATH: process.env.PATH, http_proxy: proxy, https_proxy: proxy };
        // Both exit with an error when a link is broken.
        const output = await new Promise<string>((resolve) => {
          execFile(
            name,
            [page, ...flags, ...(readsFragments ? [fragmentsFlag] : [])],
            { env, maxBuffer: 2 ** 28 },
            (_, stdout) => resolve(stdout),
          );
        });
        return findBroken(JSON.parse(output)).map(({ url }) => url);
      },
    ]);
}
