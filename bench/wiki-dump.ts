// Reads generated externallinks dumps of two sizes, each in a process of its own, and shuffles their pages.
import { execFileSync } from "node:child_process";
import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { readDump } from "../integrations/mediawiki/dump.ts";
import { PageSet } from "../integrations/mediawiki/page-set.ts";

const ROWS_AN_INSERT = 10_000;
/** About the English Wikipedia's. */
const HIGHEST_PAGE_ID = 80_000_000;

function* dumpOf(rows: number): Generator<string> {
  for (let first = 0; first < rows; first += ROWS_AN_INSERT) {
    const values = Array.from({ length: ROWS_AN_INSERT }, (_, offset) => {
      const row = first + offset;
      return `(${row},${((row >> 1) * 7919) % HIGHEST_PAGE_ID},'https://org.site${row % 997}.','/news/it\\'s-story-${row}.html')`;
    });
    yield `INSERT INTO \`externallinks\` (el_id, el_from, el_to_domain_index, el_to_path) VALUES ${values.join()};\n`;
  }
}

const [, program = "", dump] = process.argv;
if (dump) {
  const pages = new PageSet();
  await readDump(dump, (id) => pages.add(id));
  let walked = 0;
  for (const _ of pages.shuffled(1)) walked++;
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  console.log(
    `${walked} pages, ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU, ${maxRSS >> 10} MB at most`,
  );
} else {
  const folder = mkdtempSync(join(tmpdir(), "doorknock-dump-"));
  for (const rows of [3_000_000, 30_000_000]) {
    const path = join(folder, "externallinks.sql.gz");
    await pipeline(dumpOf(rows), createGzip({ level: 1 }), createWriteStream(path));
    console.log(`${rows} rows: ${execFileSync(process.execPath, [program, path]).toString().trim()}`);
  }
  rmSync(folder, { recursive: true });
}
