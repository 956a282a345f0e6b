// Packs the plugin as dist/doorknock-wordpress.zip, or as the file that the first argument names.
import { globSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { zipSync } from "fflate";

const here = import.meta.dirname;
const root = join(here, "../..");
const target = process.argv[2] ?? join(root, "dist/doorknock-wordpress.zip");

const files = globSync("doorknock/**", { cwd: here })
  .filter((path) => statSync(join(here, path)).isFile())
  .sort()
  .map((path) => [path.replaceAll(sep, "/"), readFileSync(join(here, path))]);
files.push(["doorknock/LICENSE", readFileSync(join(root, "LICENSE"))]);

mkdirSync(dirname(target), { recursive: true });
writeFileSync(target, zipSync(Object.fromEntries(files)));
console.log(target);
