// Reproduces the figures of docs/performance.md: `npm run bench -- [part…] [--seed N]`.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { buildAll, buildInstrumentedWorker } from "../scripts/build.ts";
import { surviveCrashes } from "../test/support/crashes.ts";
import { measureApp } from "./app.ts";
import { measureCost, measureCrawlRows } from "./cost.ts";
import { measureCron } from "./cron.ts";
import { measureFiles } from "./files.ts";
import { measureInterfaces } from "./interfaces.ts";
import { measureLatency } from "./latency.ts";
import { measureLookUps, measureWithoutToken } from "./look-ups.ts";
import { measureHeap, measureOverload } from "./overload.ts";
import { measureReads } from "./reads.ts";
import { measureRecrawl } from "./recrawl.ts";
import { measureBodies, measureWidth } from "./scale.ts";
import { measureSimilarity } from "./similarity.ts";
import { measureWorkloads } from "./workloads.ts";

const { values, positionals } = parseArgs({ options: { seed: { type: "string" } }, allowPositionals: true });
const seed = Number(values.seed ?? 1);

const PARTS: Record<string, () => object | Promise<object>> = {
  workloads: () => measureWorkloads(seed),
  "look-ups": () => measureLookUps(seed),
  "no-token": () => measureWithoutToken(seed),
  latency: measureLatency,
  reads: measureReads,
  app: measureApp,
  cost: () => measureCost(seed),
  "crawl-rows": measureCrawlRows,
  width: () => measureWidth(seed),
  bodies: measureBodies,
  overload: measureOverload,
  heap: measureHeap,
  crashes: async () => {
    const { faults, ...figures } = await surviveCrashes({ kills: 50, seed });
    for (const fault of faults) console.error(fault);
    return { kills: 50, wrongChecks: faults.length, ...figures };
  },
  files: () => measureFiles(seed),
  interfaces: measureInterfaces,
  cron: measureCron,
  recrawl: measureRecrawl,
  similarity: () => measureSimilarity(),
};

const unknown = positionals.filter((name) => !Object.hasOwn(PARTS, name));
if (unknown.length > 0 || !Number.isInteger(seed) || seed < 1) {
  console.error(`Usage: npm run bench -- [${Object.keys(PARTS).join(" | ")}]… [--seed N]`);
  process.exit(2);
}

await Promise.all([buildAll(), buildInstrumentedWorker()]);
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}, seed ${seed}`);
for (const [name, measure] of Object.entries(PARTS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.log(`\n${name}`);
  console.table(await measure());
}
