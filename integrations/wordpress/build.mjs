// Packs the plugin as dist/doorknock-wordpress.zip, or as the file that the first argument names.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { globSync } from "tinyglobby";

const here = import.meta.dirname;
const root = join(here, "../..");
const target = process.argv[2] ?? join(root, "dist/doorknock-wordpress.zip");

const files = globSync("doorknock/**", { cwd: here })
  .sort()
  .map((path) => [path, readFileSync(join(here, path))]);
files.push(["doorknock/LICENSE", readFileSync(join(root, "LICENSE"))]);

mkdirSync(dirname(target), { recursive: true });
writeFileSync(target, zipSync(Object.fromEntries(files)));
console.log(target);
