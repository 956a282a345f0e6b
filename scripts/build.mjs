// Bundles the Worker and the command into dist/. Every library but Miniflare goes into the bundles,
// which keeps both an install and a start short.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const common = {
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
  bundle: true,
  format: "esm",
  logLevel: "warning",
};

/** As Wrangler bundles a Worker. */
function buildWorkers(entryPoints, outdir) {
  return build({
    ...common,
    entryPoints,
    outdir,
    target: "es2024",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
    loader: { ".css": "text", ".svg": "text", ".asset.js": "text" },
    minifyWhitespace: true,
  });
}

function buildProgram(entryPoint, outfile) {
  return build({
    ...common,
    entryPoints: [entryPoint],
    outfile,
    platform: "node",
    target: "node20",
    external: ["miniflare", "esbuild"],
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

// `build.mjs demo` and `build.mjs bench` also bundle that program, since Node 20 cannot run TypeScript.
if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const extra = process.argv[2];
  await Promise.all([
    buildAll(),
    extra && buildProgram(`${extra}/main.ts`, `.wrangler/${extra}.js`),
    extra === "bench" && buildInstrumentedWorker(),
  ]);
}
