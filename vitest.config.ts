import { defineConfig } from "vitest/config";

const shared = { testTimeout: 120_000, hookTimeout: 120_000, maxConcurrency: 40 };

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    // Service tests mostly wait for politeness, so more of them run at once than there are cores.
    maxWorkers: 4,
    projects: [
      {
        test: {
          ...shared,
          name: "core",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{browser,generators,integrations}/**"],
        },
      },
      // These need Chromium, and WordPress and MediaWiki.
      { test: { ...shared, name: "browser", include: ["test/browser/**/*.test.ts"] } },
      { test: { ...shared, name: "integrations", include: ["test/integrations/**/*.test.ts"] } },
      // This needs seven site generators, and is too slow for every change.
      { test: { ...shared, name: "generators", include: ["test/generators/*.test.ts"] } },
    ],
  },
});
