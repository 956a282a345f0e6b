import { globSync } from "node:fs";
import { join } from "node:path";
import { is } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { getTableConfig, SQLiteTable } from "drizzle-orm/sqlite-core";
import { expect, test } from "vitest";
import { ROOT } from "../../src/cli/runtime/project.ts";
import { sharedService } from "../support/shared-service.ts";

const service = await sharedService();

// A folder declares its D1 tables in `tables.ts`. An object's own tables go in a file of another name.
const modules = await Promise.all(globSync("src/**/tables.ts", { cwd: ROOT }).map((file) => import(join(ROOT, file))));
const tables = modules
  .flatMap((module) => Object.values(module).flat())
  .filter((value) => is(value, SQLiteTable))
  .map((table) => getTableConfig(table));

test("no table is declared twice", () => {
  const names = tables.map((table) => table.name);
  expect(names).toContain("accounts");
  expect(names).toEqual([...new Set(names)]);
});

test.each(tables)("$name is declared as the migrations make it", async ({ name, columns }) => {
  const declared = Object.fromEntries(
    columns.map((column) => [
      column.keyAsName ? toSnakeCase(column.name) : column.name,
      {
        type: column.getSQLType(),
        isGenerated: column.generated !== undefined,
        isNullable: !column.notNull || column.generated !== undefined,
        // Drizzle writes a default itself, so a wrong one would be stored.
        fallback: column.default === undefined ? null : column.mapToDriverValue(column.default),
      },
    ]),
  );
  const migrated = {};
  for (const column of await service.sql(`PRAGMA table_xinfo("${name}")`)) {
    const [{ fallback }] = await service.sql(`SELECT ${column.dflt_value} AS fallback`);
    // No migration drops a column, so one that has gone out of use is left undeclared, if an insert can do without it.
    if (!(column.name in declared) && (!column.notnull || fallback !== null)) continue;
    migrated[column.name] = {
      type: column.type.toLowerCase(),
      isGenerated: column.hidden > 1,
      isNullable: !column.notnull && !column.pk,
      fallback,
    };
  }
  expect(declared).toEqual(migrated);
});
