import { globSync, readFileSync } from "node:fs";
import { findDeadPageSign } from "../src/rules/page-signs.ts";
import { findWall } from "../src/rules/verdict/walls.ts";

// Runs the content rules over the HTML files under the folders given. They are live pages, so any sign is false.
const HEAD_LENGTH = 256 * 1024;
const files = process.argv.slice(2).flatMap((folder) => globSync(`${folder}/**/*.html`));
const headers = new Headers();
const timesMs: number[] = [];
let alarms = 0;

for (const file of files) {
  const bodyStart = readFileSync(file, "utf8").slice(0, HEAD_LENGTH);
  const startMs = performance.now();
  const sign =
    findWall({ status: 200, headers, bodyStart }) ?? findDeadPageSign(bodyStart, "https://example.com/a")?.evidence;
  timesMs.push(performance.now() - startMs);
  if (sign) console.log(`${++alarms}. ${file}: ${sign}`);
}

timesMs.sort((a, b) => a - b);
const percentile = (share: number): string | undefined => timesMs[Math.floor(share * (files.length - 1))]?.toFixed(2);
console.table([{ pages: files.length, alarms, medianMs: percentile(0.5), p99Ms: percentile(0.99) }]);
