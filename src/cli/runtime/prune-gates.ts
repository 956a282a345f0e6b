import { globSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { POLITENESS } from "../../rules/limits.ts";

/**
 * Local workerd leaves a database for every host that it ever asked, and for every check. All that an embedded run must
 * remember is a gate's Retry-After, so one that has not been written for longer than the longest of those can go.
 */
export function pruneGates(objectsDir: string): void {
  const files = globSync(`*/${"[0-9a-f]".repeat(16)}*.sqlite*`, { cwd: objectsDir }).map((file) =>
    join(objectsDir, file),
  );
  const lapsedBefore = Date.now() - POLITENESS.longestQuietMs;
  for (const parts of Map.groupBy(files, (file) => basename(file).split(".")[0]).values()) {
    if (parts.some((file) => (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > lapsedBefore)) continue;
    for (const file of parts) rmSync(file, { force: true });
  }
}
