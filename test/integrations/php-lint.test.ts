import { execFile } from "node:child_process";
import { globSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT } from "../../src/cli/runtime/project.ts";

const FLAGS = ["--no-php-ini", "-derror_reporting=E_ALL", "-ddisplay_errors=1", "--syntax-check"];

test.for(globSync("{integrations,test}/**/*.php", { cwd: ROOT }))("%s compiles without a warning", async (path) => {
  const { stdout } = await promisify(execFile)("php", [...FLAGS, path], { cwd: ROOT }).catch((failure) => failure);
  expect(stdout).toBe(`No syntax errors detected in ${path}\n`);
});
