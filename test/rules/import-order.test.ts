import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import config from "../../biome.imports.json" with { type: "json" };
import { ROOT } from "../../src/cli/runtime/project.ts";

const order = config.overrides.map(({ includes }) => includes[0].split("/")[1]);

test("each folder of src has its place in the linter's order of imports", () => {
  expect(order).toEqual(expect.arrayContaining(readdirSync(join(ROOT, "src"))));
});

test.each(order)("%s may import no folder that comes after it", (folder) => {
  const index = order.indexOf(folder);
  const [{ group }] = config.overrides[index].linter.rules.style.noRestrictedImports.options.patterns;
  const later = [...order.slice(index + 1), "durable-objects", "workers"];
  expect(group).toEqual(later.map((name) => `../**/${name}/**`));
});
