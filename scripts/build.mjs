// Bundles the Worker and the command into dist/. Every library but Miniflare goes into the bundles,
// which keeps both an install and a start short.
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import writeFileAtomic from "write-file-atomic";

/** Each file is replaced in one step, since a service or a test may be starting from the last build. */
async function bundle(options) {
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
    bundle: true,
    format: "esm",
    logLevel: "warning",
    minifyWhitespace: true,
    write: false,
    ...options,
  });
  for (const { path, contents, text } of outputFiles) {
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, contents, { mode: text.startsWith("#!") ? 0o755 : 0o644, fsync: false });
  }
}

/** As Wrangler bundles a Worker. */
function buildWorkers(entryPoints, outdir) {
  return bundle({
    entryPoints,
    outdir,
    target: "esnext",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
    loader: { ".css": "text", ".svg": "text", ".asset.js": "text" },
  });
}

/**
 * An `import` of Miniflare would be hoisted, so every command would load it, and Node would first scan all its source
 * for exports. A `require` runs only when the embedded service starts, and takes half as long.
 */
const requireMiniflare = {
  name: "require-miniflare",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^miniflare$/ }, ({ path, kind }) =>
      kind === "require-call" ? { path, external: true } : { path, namespace: "required" },
    );
    onLoad({ filter: /./, namespace: "required" }, () => ({ contents: 'module.exports = require("miniflare");' }));
  },
};

function buildProgram(entryPoint, outfile) {
  return bundle({
    entryPoints: [entryPoint],
    outfile,
    platform: "node",
    target: "node26",
    external: ["esbuild"],
    plugins: [requireMiniflare],
    // Lets the bundled CommonJS libraries load Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  });
}

export function buildAll() {
  return Promise.all([
    buildWorkers({ worker: "workers/index.ts", caretaker: "workers/caretaker.ts" }, "dist"),
    buildProgram("src/cli/main.ts", "dist/cli.js"),
  ]);
}

export function buildInstrumentedWorker() {
  return buildWorkers({ worker: "test/support/instrumented-worker.ts" }, ".wrangler/test");
}

/** `demo` or `bench`, since Node 20 cannot run TypeScript. */
export function buildExtra(name) {
  return buildProgram(`${name}/main.ts`, `.wrangler/${name}.js`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const extra = process.argv[2];
  await Promise.all([buildAll(), extra && buildExtra(extra), extra === "bench" && buildInstrumentedWorker()]);
}
