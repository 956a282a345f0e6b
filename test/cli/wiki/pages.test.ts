import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { DumpReader, readDump } from "../../../integrations/mediawiki/dump.ts";
import { MOST_PAGE_ID, PageSet } from "../../../integrations/mediawiki/page-set.ts";
import { type Plan, WikiState } from "../../../integrations/mediawiki/state.ts";

const folder = mkdtempSync(join(tmpdir(), "doorknock-wiki-"));
afterAll(() => rmSync(folder, { recursive: true }));

const table = (...columns: string[]) =>
  `-- MySQL dump\nDROP TABLE IF EXISTS \`externallinks\`;\nCREATE TABLE \`externallinks\` (\n${columns
    .map((column) => `  \`${column}\` blob NOT NULL DEFAULT '',\n`)
    .join("")}  PRIMARY KEY (\`el_id\`),\n  KEY \`el_from\` (\`el_from\`)\n) ENGINE=InnoDB;\n`;
const INSERT = "INSERT INTO `externallinks` VALUES";

const DUMPS = {
  old: `${table("el_id", "el_from", "el_to", "el_index", "el_index_60")}${INSERT} (1,11,'http://a.test/it\\'s),(2,99,\\'http://x\\\\','',''),(2,98,'mailto:a@a.test','',''),(3,12,'//a.test/é','','');\n${INSERT} (4,13,_binary 'https://a.test/;','','');\n`,
  oldest: `${table("el_from", "el_to", "el_index")}${INSERT} (11,'http://a.test/',''),(12,'http://a.test/it''s',''),(13,0x687474703A2F2F61,NULL);`,
  current: `${table("el_id", "el_from", "el_to_domain_index", "el_to_path")}${INSERT}\r\n(1,11,'https://test.a.','/'),\r\n(2,98,'ftp://test.a.','/http://'),\r\n(3,12,'http://test.a.',NULL),\r\n(4,13,'http://test.b.','/');\r\n`,
  "named in the INSERT":
    "INSERT INTO `mw_externallinks` (`el_to`, `el_from`) VALUES ('http://a',11),('http://a',12),('http://a',13);",
};

async function idsIn(name: string, content: string | Buffer) {
  const ids: number[] = [];
  writeFileSync(join(folder, name), content);
  await readDump(join(folder, name), (id) => ids.push(id));
  return ids;
}

describe("a dump", () => {
  test.each(Object.entries(DUMPS))(
    "with the columns %s gives the pages of web links, however it is cut",
    async (_, sql) => {
      expect(await idsIn("a.sql.gz", gzipSync(sql))).toEqual([11, 12, 13]);
      expect(await idsIn("a.sql", sql)).toEqual([11, 12, 13]);
      const ids: number[] = [];
      const reader = new DumpReader((id) => ids.push(id));
      for (const character of sql) reader.write(character);
      reader.end();
      expect(ids).toEqual([11, 12, 13]);
    },
  );

  test.each([
    ["cut.sql.gz", gzipSync(DUMPS.old).subarray(0, -20), /cut.sql.gz: unexpected end of file/],
    ["cut.sql", DUMPS.old.slice(0, -9), /cut short or damaged at " \(4,13/],
    ["page.sql", DUMPS.old.replaceAll("externallinks", "page"), /holds no externallinks table/],
    ["odd.sql", table("el_id", "el_page"), /columns are unknown: el_id, el_page/],
    ["long.sql", `${DUMPS.old}${INSERT} (1,2,'${"x".repeat(3e6)}`, /damaged/],
  ])("that is faulty, as %s, is refused", async (name, content, message) => {
    await expect(idsIn(name, content)).rejects.toThrow(message);
  });
});

function setOf(ids: number[]) {
  const pages = new PageSet();
  for (const id of ids) pages.add(id);
  return pages;
}

describe("the shuffle", () => {
  test("gives each page once, and goes on from any of them", async () => {
    const ids = fc.array(fc.nat(5000), { minLength: 1 });
    await fc.assert(
      fc.property(ids, fc.integer({ min: 0, max: 2 ** 32 - 1 }), fc.nat(), (ids, seed, cut) => {
        const pages = setOf(ids);
        const order = [...pages.shuffled(seed)];
        expect(order.map(({ id }) => id).sort()).toEqual([...new Set(ids)].sort());
        expect(pages.size).toBe(order.length);
        const last = cut % order.length;
        expect([...pages.shuffled(seed, order[last].next)]).toEqual(order.slice(last + 1));
      }),
      { seed: 7 },
    );
  });

  test("parts neighbours, in another way for each seed", () => {
    const pages = setOf(Array.from({ length: 10_000 }, (_, id) => id));
    const [one, other] = [1, 2].map((seed) => [...pages.shuffled(seed)].map(({ id }) => id));
    // By chance, about 2% of steps are this short.
    expect(one.filter((id, index) => Math.abs(id - one[index + 1]) < 100).length).toBeLessThan(300);
    expect(one.slice(0, 10)).not.toEqual(other.slice(0, 10));
  });

  test("refuses what can't be a page id", () => {
    for (const id of [MOST_PAGE_ID + 1, Number.NaN, -1]) expect(() => setOf([id])).toThrow(/Page ids go up to/);
  });
});

describe("the state", () => {
  test("resumes only a run with the same plan, until it has ended", async () => {
    const plan: Plan = { source: "listing", namespaces: [0, 6], write: false };
    const run = await new WikiState(join(folder, "runs")).startRun(plan, setOf([3, 700, 41]));
    const [first, ...rest] = run.pages.shuffled(run.progress.seed);
    const state = new WikiState(join(folder, "runs"));
    await state.saveProgress({ ...run.progress, next: first.next, pagesDone: 1 });

    const { pages, progress } = (await state.resumeRun(plan)) ?? expect.unreachable();
    expect([...pages.shuffled(progress.seed, progress.next)]).toEqual(rest);
    expect(await state.resumeRun({ ...plan, write: true })).toBeUndefined();
    expect(await state.resumeRun({ ...plan, source: { titles: ["A"] } })).toBeUndefined();
    expect(await state.unfinishedRuns()).toEqual([progress]);
    await state.endRun(plan);
    expect(await state.resumeRun(plan)).toBeUndefined();
  });

  test("keeps apart the links of pages that share a file", async () => {
    const state = new WikiState(join(folder, "links"));
    for (const id of [1, 4097, 8193]) await state.saveLinks(id, [`http://a.test/${id}`]);
    await state.saveLinks(4097, []);
    const ids: number[] = [];
    for await (const id of state.pagesWithLinks()) ids.push(id);
    expect(ids).toEqual([1, 8193]);
    expect(await state.linksOf(8193)).toEqual(["http://a.test/8193"]);
  });
});
