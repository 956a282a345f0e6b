import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { round } from "./stopwatch.ts";

const RUNS = 5;
const WORDS = "tide harbour rope anchor chart wind current berth knot hull keel mast".split(" ");
const CHECKERS: Record<string, string[]> = {
  doorknock: [process.execPath, resolve(import.meta.dirname, "../dist/cli.js"), "check", "--offline"],
  lychee: ["lychee", "--offline", "--include-fragments", "--no-progress"],
};

/** `check --offline` beside lychee, if that is on PATH, on made-up Markdown of two sizes. */
export function measureFiles(seed: number): object[] {
  return [500, 5000].flatMap((files) => {
    const folder = mkdtempSync(join(tmpdir(), "doorknock-bench-"));
    try {
      writeProject(folder, files, seed);
      return Object.entries(CHECKERS).flatMap(([checker, [program = "", ...args]]) => {
        const runs = Array.from({ length: RUNS }, () => {
          const startedAt = performance.now();
          const { status } = spawnSync(program, [...args, "docs"], { cwd: folder, stdio: "ignore" });
          return status === 0 ? (performance.now() - startedAt) / 1000 : Number.NaN;
        });
        return runs.some(Number.isNaN) ? [] : [{ files, checker, seconds: round(Math.min(...runs), 2) }];
      });
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
}

/** Each page has 3 KB and ten links: five to a heading, three to a file and two to the web. */
function writeProject(folder: string, files: number, seed: number): void {
  let state = seed;
  const below = (limit: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const words = (count: number): string => Array.from({ length: count }, () => WORDS[below(WORDS.length)]).join(" ");
  const nameOf = (page: number): string => `part${page % 50}/page${page}.md`;
  for (let page = 0; page < files; page++) {
    const sections = [0, 1, 2, 3, 4].map((section) => {
      const second = section % 2 ? `https://harbour.test/${below(files)}` : `../${nameOf(below(files))}`;
      const first = `../${nameOf(below(files))}#section-${below(5)}`;
      return `## Section ${section}\n\n${words(50)} [${words(2)}](${first}) ${words(40)} \`code\` [${words(2)}](${second}).\n`;
    });
    mkdirSync(join(folder, `docs/part${page % 50}`), { recursive: true });
    writeFileSync(join(folder, "docs", nameOf(page)), `# Page ${page}\n\n${sections.join("\n")}`);
  }
}
