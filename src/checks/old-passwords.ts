// Release 0.1.0 kept the password of an address. A check's links lose theirs as they are imported, and this takes
// them out of what D1 goes on holding.

import { and, eq, gt, type SQL, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { mails } from "../mail/tables.ts";
import { deliveries, notices } from "../notices/tables.ts";
import { readBookmark, setBookmark } from "../platform/bookmarks.ts";
import { orm } from "../platform/sql.ts";
import { withoutPasswords } from "../rules/address/passwords.ts";
import { checks } from "./tables.ts";

const JOB = "old-passwords";
const VALUES_A_QUERY = 500;
const COLUMNS = [checks.target, checks.finalUrl, checks.error, notices.data, deliveries.body, mails.text];

/** Goes through one column a run, until all are done. */
export async function scrubOldPasswords(db: D1Database): Promise<void> {
  const done = Number(await readBookmark(db, JOB));
  const column = COLUMNS[done];
  if (!column) return;
  await scrub(db, column);
  await setBookmark(db, JOB, String(done + 1));
}

async function scrub(db: D1Database, column: SQLiteColumn): Promise<void> {
  // As text, whatever the column's own type.
  const text: SQL<string> = sql`${column}`;
  for (let after: string | undefined = ""; after !== undefined; ) {
    const rows: { text: string }[] = await orm(db)
      .selectDistinct({ text })
      .from(column.table)
      .where(and(sql`${text} GLOB '*//*:*@*'`, gt(text, after)))
      .orderBy(text)
      .limit(VALUES_A_QUERY);
    for (const row of rows) {
      const clean = withoutPasswords(row.text);
      if (clean === row.text) continue;
      await orm(db).run(
        sql`UPDATE ${column.table} SET ${sql.identifier(toSnakeCase(column.name))} = ${clean} WHERE ${eq(text, row.text)}`,
      );
    }
    after = rows[VALUES_A_QUERY - 1]?.text;
  }
}
