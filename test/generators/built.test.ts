// Builds each case with its real generator, so that its labels are the generator's and not ours.
// It shares no code with the command. The generators come from install.sh.
import { execFileSync } from "node:child_process";
import { globSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { folderWith } from "../cli/files/folder.ts";
import { type Case, labelsOf } from "./cases/case.ts";
import { CASES } from "./cases/index.ts";

const TOOLS = resolve(process.env.DOORKNOCK_GENERATORS ?? ".wrangler/generators");
const COMMANDS: Record<Case["generator"], string> = {
  MkDocs: "mkdocs build -q -d",
  Docusaurus: "docusaurus build --no-minify --out-dir",
  VitePress: "vitepress build docs --outDir",
  Hugo: "hugo -d",
  Jekyll: "jekyll build -d",
  mdBook: "mdbook build -d",
  Sphinx: "sphinx-build -q docs",
};

function build({ generator, files }: Case): string {
  const texts = Object.entries(files).map(([name, text]) => [name, text.replace(/.*\brefused \d.*/g, "")]);
  const folder = folderWith(Object.fromEntries(texts));
  if (["Docusaurus", "VitePress"].includes(generator)) symlinkSync(`${TOOLS}/node_modules`, `${folder}/node_modules`);
  const [program = "", ...args] = COMMANDS[generator].split(" ");
  const PATH = `${TOOLS}/env/bin:${TOOLS}/node_modules/.bin:${process.env.PATH}`;
  const env = { ...process.env, PATH, NODE_ENV: "production", NO_UPDATE_NOTIFIER: "1", LC_ALL: "C.UTF-8" };
  execFileSync(program, [...args, `${folder}/_out`], { cwd: folder, env, stdio: "pipe" });
  return `${folder}/_out`;
}

const pageAt = (file: string) => parseHTML(readFileSync(file, "utf8")).document;

/** As a static host and a browser would have it. */
function works(site: string, base: string, url: URL): boolean {
  if (url.host !== "tides.test" || !url.pathname.startsWith(base)) return false;
  const path = join(site, decodeURIComponent(url.pathname.slice(base.length)));
  const isFile = (name: string) => statSync(name.replace(/\/$/, "/index.html"), { throwIfNoEntry: false })?.isFile();
  const file = [`${path}/index.html`, ...(path.endsWith("/") ? [] : [path, `${path}.html`])].find(isFile);
  return (
    file !== undefined &&
    (url.hash === "" || pageAt(file).getElementById(decodeURIComponent(url.hash.slice(1))) !== null)
  );
}

test.each(CASES)("$generator: $name", { timeout: 600_000 }, (one) => {
  const site = build(one);
  const { base = "/" } = one;
  const live = new Set<string>();
  // mdBook's print page holds every chapter.
  for (const name of globSync("**/*.html", { cwd: site, exclude: ["print.html"] })) {
    for (const link of pageAt(join(site, name)).querySelectorAll("a[href]")) {
      const label = /^(live|dead) \d+$/.exec(link.textContent.trim())?.[0];
      const href = link.getAttribute("href");
      // Docutils links a fault to its own report of it.
      if (!label || link.closest(".problematic")) continue;
      if (works(site, base, new URL(href, `https://tides.test${base}${name}`))) live.add(label);
    }
  }
  expect([...live].sort()).toEqual([...new Set(labelsOf(one).filter((label) => label.startsWith("live")))].sort());
});
