// Bundles the Worker, the command and the client into dist/. All but Miniflare and the native Markdown parser goes into
// the bundles, which keeps both an install and a start short.
import { execFile } from "node:child_process";
import { glob, mkdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { type BuildOptions, build, type Plugin } from "esbuild";
import writeFileAtomic from "write-file-atomic";
import { generateClient } from "./client/generate.ts";

const ROOT = dirname(import.meta.dirname);

/** Returns the paths that it wrote. Each is replaced in one step, since a service may be starting from the last build. */
async function bundle(options: BuildOptions): Promise<string[]> {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    bundle: true,
    format: "esm",
    logLevel: "warning",
    minifyWhitespace: true,
    ...options,
    write: false,
  });
  for (const { path, contents, text } of outputFiles) {
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, Buffer.from(contents), { mode: text.startsWith("#!") ? 0o755 : 0o644, fsync: false });
  }
  return outputFiles.map(({ path }) => path);
}

/** As Wrangler bundles a Worker. */
export function buildWorkers(entryPoints: Record<string, string>, outdir: string): Promise<string[]> {
  return bundle({
    entryPoints,
    outdir,
    target: "esnext",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    loader: { ".css": "text", ".svg": "text", ".asset.js": "text" },
  });
}

/**
 * satteri's JavaScript is bundled, since loading its many modules takes longer than most checks. Its loader still has
 * to look for the native part from where satteri is installed.
 */
const findNativeParser: Plugin = {
  name: "find-native-parser",
  setup({ onLoad }) {
    onLoad({ filter: /[/\\]satteri[/\\]index\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(
        "createRequire(import.meta.url)",
        'createRequire(import.meta.resolve("satteri"))',
      ),
    }));
  },
};

/** An `import` of one of Node's modules loads all that the module would load lazily, such as the streams of `fs`. */
const requireBuiltins: Plugin = {
  name: "require-builtins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:(fs|util|module|process|os|path)$/ }, ({ path }) => ({ path, namespace: "builtin" }));
    onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

/** Each `import()` becomes a chunk, so that a run loads only the code that it uses. */
async function buildCommand(): Promise<void> {
  const written = await bundle({
    entryPoints: { cli: "src/cli/main.ts" },
    outdir: "dist",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    platform: "node",
    target: "node26",
    external: ["miniflare"],
    plugins: [findNativeParser, requireBuiltins],
    // The bundled CommonJS libraries use these names, which an ES module lacks.
    define: { __filename: "import.meta.filename" },
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
  for await (const name of glob("dist/chunks/*.js", { cwd: ROOT })) {
    const path = join(ROOT, name);
    if (!written.includes(path)) await rm(path, { force: true });
  }
}

/** One file with no imports, for any runtime that has `fetch`. */
function buildClient(): Promise<string[]> {
  return bundle({ entryPoints: ["src/client/index.ts"], outdir: "dist/client", minifyWhitespace: false });
}

export async function buildClientTypes(): Promise<void> {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  await promisify(execFile)(process.execPath, [tsc, "--project", join(ROOT, "src/client")]);
}

export async function buildAll(): Promise<void> {
  await generateClient();
  await Promise.all([
    buildWorkers({ worker: "workers/index.ts", caretaker: "workers/caretaker.ts" }, "dist"),
    buildCommand(),
    buildClient(),
  ]);
}

export async function buildInstrumentedWorker(): Promise<void> {
  await buildWorkers({ worker: "test/support/instrumented-worker.ts" }, ".wrangler/test");
}

if (import.meta.main) await buildAll().then(buildClientTypes);
