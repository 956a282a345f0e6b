import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need Chromium, WordPress or MediaWiki, and have scripts of their own.
    exclude: ["test/browser/**", "test/integrations/**"],
    // Service tests mostly wait for politeness, so many run at once and each may take a while.
    maxWorkers: 4,
    maxConcurrency: 40,
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
