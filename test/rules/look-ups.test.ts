import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { domainOf, hostOf } from "../../src/rules/address/address.ts";
import { needsPage, planLookUp, toConfirmed } from "../../src/rules/look-ups/apis.ts";
import { GITHUB } from "../../src/rules/look-ups/github.ts";
import { execute, type Repository, servePage } from "../support/github.ts";

const TIDES: Repository = {
  formerName: "quay/tide-tables",
  issues: [1],
  pulls: [2],
  discussions: [3],
  labels: ['good "first" issue'],
  releases: ["cli/v2.0", "v1.0"],
  drafts: ["v3.0"],
  commits: ["4f2a9c1".padEnd(40, "0")],
  files: { main: ["README.md", "docs/潮 汐.md"], "release/v2/fixes": ["docs/a.md"], "v1.0": ["src/a.c"] },
};
const REPOSITORIES: Record<string, Repository> = {
  "harbour/tides": TIDES,
  "harbour/quiet": { issues: [1], hasIssuesEnabled: false },
  "harbour/barred": { isDisabled: true },
  "harbour/private": { ...TIDES, formerName: "harbour/once-public", visibility: "PRIVATE" },
  "company/internal": { ...TIDES, formerName: undefined, visibility: "INTERNAL" },
};
const ALIVE = [
  ...["", "/", "?tab=readme-ov-file", "/issues", "/issues?q=is%3Aopen", "/pulls", "/releases", "/tags", "/discussions"],
  ...["/issues/1", "/issues/2", "/pull/1", "/pull/2", "/pull/2/files", "/discussions/3", "/graphs/contributors"],
  ...['/labels/good "first" issue', "/releases/tag/v1.0", "/releases/tag/cli/v2.0", "/releases/latest", ".git"],
  ...["/commit/4f2a9c1", "/tree/main", "/tree/HEAD/docs/", "/blob/main/docs/潮 汐.md", "/blob/main/README.md?plain=1"],
  ...["/blob/main/docs", "/tree/main/README.md", "/tree/release/v2/fixes", "/blob/release/v2/fixes/docs/a.md"],
];
const DEAD = [
  ...[
    "/issues/9",
    "/issues/3",
    "/issues/99999999999",
    "/pull/1/files",
    "/discussions/1",
    "/labels/bug",
    "/commit/abcdef0",
  ],
  ...["/releases/tag/v3.0", "/blob/main/readme.md", "/blob/v1.0/README.md", "/tree/release", "/blob/main~1/README.md"],
  ...["/blob/main/%FF", '/blob/main/")%7D', "/wiki/Home"],
];

const linkTo = (path: string) => new URL(`https://github.com/${path}`);

/** Null for a link that is not covered or not confirmed. */
async function lookUp(links: URL[]) {
  const covered = links.filter(({ href }) => planLookUp(href));
  if (covered.length === 0) return links.map(() => null);
  const reply = await execute(REPOSITORIES, (GITHUB.ask(covered).json as any).query);
  expect(reply.errors?.filter(({ type }) => type !== "NOT_FOUND") ?? []).toEqual([]);
  const confirmations = GITHUB.read(JSON.parse(JSON.stringify(reply)), covered);
  return links.map((link) => confirmations?.[covered.indexOf(link)] ?? null);
}

/** What a reader with no token meets, in the form of a confirmation. */
function visit(link: URL) {
  const moves: object[] = [];
  for (let url = link; ; ) {
    const { status = 200, headers } = servePage(REPOSITORIES, url);
    if (!headers?.location) return status === 200 ? { moves } : null;
    url = new URL(headers.location as string);
    moves.push({ status, to: url.href });
  }
}

describe("GitHub", () => {
  test.for(["harbour/tides", "Harbour/TIDES", "quay/tide-tables"])("confirms each kind of page of %s", async (name) => {
    const links = [...ALIVE.map((path) => name + path), "harbour", "harbour/"].map(linkTo);
    expect(links.filter((link) => !visit(link))).toEqual([]);
    expect(await lookUp(links)).toEqual(links.map(visit));
  });

  test("confirms nothing that is missing, or that only the token sees", async () => {
    const hidden = ["harbour/private", "harbour/once-public", "company/internal", "harbour/barred", "harbour/gone"];
    const links = [
      ...DEAD.map((path) => `harbour/tides${path}`),
      ...hidden.flatMap((name) => ALIVE.map((path) => name + path)),
      ...["harbour/quiet/issues", "harbour/quiet/issues/1", "harbour/quiet/releases/latest", "company", "nobody"],
    ].map(linkTo);
    const confirmations = await lookUp(links);
    expect(links.filter((_, index) => confirmations[index]).map(String)).toEqual([]);
  });

  test("any path gives a valid query, and is confirmed only as a reader finds it", async () => {
    const words = [...ALIVE, ...DEAD].flatMap((path) => path.split(/[/?]/));
    const name = fc.oneof({ arbitrary: fc.constantFrom(...words), weight: 4 }, fc.string().map(encodeURIComponent));
    const path = fc.tuple(
      fc.constantFrom("", "blob/", "tree/main/", "labels/", "releases/tag/"),
      fc.array(name, { maxLength: 4 }),
    );
    const property = fc.asyncProperty(fc.array(path, { minLength: 20, maxLength: 20 }), async (paths) => {
      const links = paths.map(([start, names]) => linkTo(`harbour/tides/${start}${names.join("/")}`));
      for (const [index, found] of (await lookUp(links)).entries())
        if (found) expect(found).toEqual(visit(links[index]));
    });
    await fc.assert(property, { seed: 18, numRuns: 50 });
  });

  test("an error spoils the link that it names, or else the whole reply", async () => {
    const links = ["harbour/tides", "harbour/quiet"].map(linkTo);
    const { data } = await execute(REPOSITORIES, (GITHUB.ask(links).json as any).query);
    const read = (error: object) => GITHUB.read({ data, errors: [error] }, links);
    expect(read({ type: "FORBIDDEN", path: ["link0", "visibility"] })).toEqual([null, { moves: [] }]);
    expect(read({ message: "Something went wrong" })).toBeNull();
    expect(GITHUB.read({ data: null }, links)).toBeNull();
  });
});

test.for([
  ["https://github.com/harbour/tides", "https://api.github.com/graphql"],
  ["http://zh-min-nan.wikipedia.org/wiki/AC/DC", "https://zh-min-nan.wikipedia.org/w/api.php"],
  ["https://commons.wikimedia.org/wiki/File:Quay.jpg", "https://commons.wikimedia.org/w/api.php"],
  ["https://www.wikidata.org/wiki/Q42", "https://www.wikidata.org/w/api.php"],
  ["https://crates.io/crates/tides/", "https://crates.io/api/v1/crates"],
])("%s is looked up within its own domain, whose gate holds its listings", ([address, endpoint]) => {
  expect(planLookUp(address)?.endpoint).toBe(endpoint);
  expect(domainOf(hostOf(endpoint))).toBe(domainOf(hostOf(address)));
});

test.for([
  "https://github.com/",
  "https://github.com/sponsors/harbour",
  "https://github.com/ann_company",
  "https://github.com:8443/harbour/tides",
  "https://github.com.example.org/harbour/tides",
  "https://github.com/harbour/tides/issues/new",
  "https://github.com/harbour/tides/blob/main/a.png?raw=true",
  "https://www.wikipedia.org/wiki/Tide",
  "https://en.wikipedia.org.example.org/wiki/Tide",
  "https://en.wikipedia.org/wiki/Special:Random",
  "https://en.wikipedia.org/wiki/Tide?oldid=1",
  "https://en.wikipedia.org/wiki/Tide%7CMoon",
  "https://en.wikipedia.org/wiki/%1FTide",
  "https://crates.io/crates/tides/1.0.0",
])("%s is not looked up", (address) => expect(planLookUp(address)).toBeNull());

test.for([
  ["harbour/tides", ["", "#", "#readme", "#top"], false],
  ["harbour/tides/blob/main/a.c", ["#L4-L9"], false],
  ["harbour/tides/pull/2", ["#ref-commit-4f2a9c1"], false],
  ["harbour/tides", ["#readme", "#install"], true],
] as const)("whether %s needs its page for %j", ([path, fragments, needs]) => {
  expect(needsPage(linkTo(path).href, [...fragments])).toBe(needs);
});

test("an http link goes to https before it moves", () => {
  const [address, to] = ["http://github.com/quay/tide-tables", "https://github.com/harbour/tides"];
  expect(toConfirmed(address, planLookUp(address) as any, { moves: [{ status: 301, to }] }, 0)).toMatchObject({
    reason: "redirected",
    finalUrl: to,
    redirects: [address, "https://github.com/quay/tide-tables"].map((url) => ({ url, status: 301 })),
  });
});
