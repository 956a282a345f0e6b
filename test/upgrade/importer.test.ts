// What cron leaves in D1 of the checks that release 0.1.0 stored, when nobody asks for them.
import { globSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { startLocalService } from "../../src/cli/runtime/local-service.ts";
import { Client, until } from "../support/client.ts";
import { Web } from "../support/web.ts";
import { addSites } from "./fixtures/0.1.0/sites.ts";
import { restoreReleaseState } from "./release-state.ts";

const OLD_TABLES = ["links", "tasks", "answers", "crawls", "crawl_pages", "crawl_outcomes"];

const asText = (value: unknown) => JSON.stringify(value, (_, one) => (typeof one === "bigint" ? "" : one));

/** By table: the rows of every database in the folder. */
function readRows(folder: string) {
  const rows: Record<string, object[]> = {};
  for (const file of globSync(join(folder, "**/*.sqlite"))) {
    using db = new DatabaseSync(file, { readOnly: true, readBigInts: true });
    for (const { name } of db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all()) {
      rows[name] = [...(rows[name] ?? []), ...db.prepare(`SELECT * FROM "${name}"`).all()];
    }
  }
  return rows;
}

test("cron moves every check into its object, and only then deletes its rows and its passwords", async () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), "doorknock-import-"));
  const old = restoreReleaseState(folder.path);
  const web = await Web.start();
  addSites(web, { isUpgraded: true });
  expect(asText(readRows(join(folder.path, "d1")).links)).toContain("hunter2");

  const service = await startLocalService({ stateDir: folder.path, upstream: web.address, onLog: () => {} });
  try {
    await until(async () => {
      await service.startCron();
      const rows = readRows(join(folder.path, "d1"));
      return OLD_TABLES.every((table) => rows[table].length === 0) && !asText(rows).includes("hunter2");
    });
    const customer = new Client(service.url, old.apiKey);
    for (const id of Object.values<string>(old.finished)) {
      const before = old.replies.customer[`/v1/checks/${id}/links`].items;
      expect((await customer.links(id)).map((link) => link.reason)).toEqual(before.map((link) => link.reason));
    }
  } finally {
    await service.stop();
    web.stop();
  }
  expect(asText(readRows(join(folder.path, "do")))).not.toContain("hunter2");
});
