#!/usr/bin/env node
// Runs the command from a bare clone, as the GitHub Action and the pre-commit hook get one, and builds it first if
// need be. This is JavaScript, so that an older Node can still say what is wrong.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
const command = new URL("dist/cli.js", root);
const needed = Number(/\d+/.exec(JSON.parse(readFileSync(new URL("package.json", root), "utf8")).engines.node));

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

if (Number.parseInt(process.versions.node, 10) < needed) {
  fail(`Doorknock needs Node ${needed} or later, and this is ${process.version}.`);
}
if (!existsSync(command)) {
  console.error("Building Doorknock. This is done once.");
  // Through a shell, since npm is a batch file on Windows. Its output goes to stderr, as stdout is the report's.
  const options = { cwd: root, shell: true, stdio: ["ignore", 2, 2], env: { ...process.env, GITHUB_TOKEN: "" } };
  const { status } = spawnSync(
    "npm ci --include=dev --ignore-scripts --no-audit --no-fund && node scripts/build.ts",
    options,
  );
  if (status !== 0) fail("Doorknock could not be built.");
}
await import(command);
