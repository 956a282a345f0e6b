// Scores the page rules on saved pages: `node bench/page-signs.ts FOLDER [--list]`.
// FOLDER has error pages in `dead/SITE/` and working pages in `live/SITE/`, each under its path on its site.
import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Body } from "../src/probe/body.ts";
import { readBody } from "../src/probe/readers.ts";
import { verdictOf } from "../src/rules/verdict/result.ts";
import { findWall } from "../src/rules/verdict/walls.ts";

const { values, positionals } = parseArgs({ options: { list: { type: "boolean" } }, allowPositionals: true });
const [folder = "."] = positionals;

async function judge(file: string, url: string): Promise<{ verdict: string; evidence?: string }> {
  const body = new Body(new Blob([readFileSync(file)]).stream(), { deadline: new AbortController().signal });
  const { reading, start = "" } = await readBody("signs", body, { url, contentType: "text/html; charset=utf-8" });
  const wall = findWall({ status: 200, headers: new Headers(), bodyStart: start });
  const sign = wall ? { reason: "bot-wall", evidence: wall } : reading?.deadSign;
  return { verdict: sign ? verdictOf(sign) : "ok", evidence: sign?.evidence };
}

const rows: Record<string, Record<string, number>> = {};
for (const kind of ["dead", "live"]) {
  const row = { pages: 0, broken: 0, blocked: 0, ok: 0 };
  for (const file of globSync("*/**/*.{html,htm}", { cwd: join(folder, kind) }).sort()) {
    if (!statSync(join(folder, kind, file)).isFile()) continue;
    // An error page is met at the address of a page that is gone, and never at its own.
    const path = kind === "dead" ? "notes/winter-timetable" : file.slice(file.indexOf("/") + 1);
    const { verdict, evidence = "" } = await judge(join(folder, kind, file), `https://site.test/${encodeURI(path)}`);
    row.pages++;
    row[verdict]++;
    if (values.list && verdict !== (kind === "dead" ? "broken" : "ok")) console.log(`${kind}/${file}\t${evidence}`);
  }
  rows[kind] = row;
}
console.table(rows);
