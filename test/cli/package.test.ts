// The client as it is installed: from the packed file alone, with none of the project's own dependencies.
import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { parseHTML } from "linkedom";
import { afterAll, expect, test } from "vitest";
import { buildClientTypes } from "../../scripts/build.ts";
import { ROOT } from "../../src/cli/runtime/project.ts";
import { sharedService } from "../support/shared-service.ts";

const service = await sharedService({ ownHosts: ["127.0.0.1"] });
const folder = mkdtempSync(join(tmpdir(), "doorknock-package-"));
afterAll(() => rmSync(folder, { recursive: true }));
const run = (program: string, args: string[], env = {}) =>
  promisify(execFile)(program, args, { cwd: folder, env: { ...process.env, ...env } });

await buildClientTypes();
const { stdout: packed } = await run("npm", ["pack", ROOT, "--ignore-scripts", "--silent"]);
mkdirSync(join(folder, "node_modules/doorknock"), { recursive: true });
await run("tar", ["-xf", packed.trim(), "--strip-components=1", "-C", "node_modules/doorknock"]);
writeFileSync(join(folder, "package.json"), '{"type": "module"}');
copyFileSync(join(import.meta.dirname, "fixtures/cms.ts"), join(folder, "cms.ts"));

test.concurrent("a CMS checks a draft, maps results back, keeps three documents in step, and verifies a webhook", async () => {
  const [LIVE, GONE] = [service.web.site().url(), service.web.site({}).url()];
  const { key } = await service.customer();
  const env = { DOORKNOCK_API: service.url, DOORKNOCK_KEY: key, BLOG: "https://blog.test", LIVE, GONE };
  expect(JSON.parse((await run(process.execPath, ["cms.ts"], env)).stdout)).toEqual({
    draft: { Tides: [1, "ok"], Ferries: [2, "broken"], Notes: [2, "broken"] },
    byId: { 1: "ok", 2: "broken", 3: "ok" },
    before: { 1: [], 2: [GONE], 3: [GONE] },
    after: { 1: [], 2: [] },
    forged: 400,
    finished: { post: "4" },
    refusal: ["invalid-request", "depth"],
    hasUsedQuota: true,
  });
});

test.concurrent("that program, and the samples in /docs and the manual, fit the package's types", async () => {
  const { document } = parseHTML(await service.anyone.must("GET", "/docs"));
  const samples = {
    "reference.ts": [...document.querySelectorAll("pre.typescript")].map((pre) => pre.textContent),
    "manual.ts": readFileSync(join(ROOT, "docs/api.md"), "utf8").match(/(?<=^```ts\n).*?(?=^```)/gms) ?? [],
  };
  for (const [name, blocks] of Object.entries(samples)) {
    expect(blocks.length).toBeGreaterThan(1);
    writeFileSync(join(folder, name), blocks.join("\n"));
  }
  const typeRoots = [join(ROOT, "node_modules/@types")];
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "esnext",
    types: ["node"],
    typeRoots,
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const { stdout } = await run(join(ROOT, "node_modules/.bin/tsc"), []).catch((error) => error);
  expect(stdout).toBe("");
});
