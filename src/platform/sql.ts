import { type SQL, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import { type DrizzleD1Database, drizzle } from "drizzle-orm/d1";

/** A query that has not run yet, so that a caller can make it part of a transaction. */
export type Statement = BatchItem<"sqlite">;

/** Typed queries on D1. A table is declared in the one folder that owns it, with its keys in camel case. */
export function orm(db: D1Database): DrizzleD1Database {
  return drizzle(db, { casing: "snake_case" });
}

/** Runs the statements in one transaction. Use `orm(db).batch` where their results matter. */
export async function transact(db: D1Database, [first, ...rest]: Statement[]): Promise<void> {
  if (first) await orm(db).batch([first, ...rest]);
}

/** The items as a table with the column `value`. They take one of the 100 parameters that a query may bind. */
export function rowsOf(items: readonly unknown[]): SQL {
  return sql`json_each(${JSON.stringify(items)})`;
}

/** A list of any length for `inArray`. */
export function listOf(items: readonly (string | number)[]): SQL {
  return sql`(SELECT value FROM ${rowsOf(items)})`;
}
