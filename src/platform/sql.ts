import { getTableColumns, isSQLWrapper, type Query, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { type DrizzleD1Database, drizzle } from "drizzle-orm/d1";
import type { RunnableQuery } from "drizzle-orm/runnable-query";
import type { SQLiteInsertBase, SQLiteTable } from "drizzle-orm/sqlite-core";

/** A query that has not run yet, so that a caller can make it part of a transaction. Awaiting it runs it alone. */
export type Statement<Result = unknown> = RunnableQuery<Result, "sqlite"> & PromiseLike<Result> & { toSQL(): Query };

/** Each works out its columns' names anew, which costs more than most queries. */
const instances = new WeakMap<D1Database, DrizzleD1Database>();

/** Typed queries on D1. A table is declared in the one folder that owns it, with its keys in camel case. */
export function orm(db: D1Database): DrizzleD1Database {
  return instances.getOrInsertComputed(db, () => drizzle(db, { casing: "snake_case" }));
}

/** Runs the statements in one transaction. Use `orm(db).batch` where their results matter. */
export async function transact(db: D1Database, [first, ...rest]: RunnableQuery<unknown, "sqlite">[]): Promise<void> {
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

/** A new row, any of whose values SQL may work out. */
type RowToInsert<Table extends SQLiteTable, Row = Table["$inferInsert"]> = {
  [Key in keyof Row]: Row[Key] | SQLWrapper;
};

/**
 * `INSERT … SELECT`: inserts `row` if `where` holds, or with `from`, once for each row there for which it holds.
 * Columns that are left out get their defaults, where the builder would want them all, in order.
 */
export function insertSelect<Table extends SQLiteTable>(
  db: D1Database,
  table: Table,
  row: RowToInsert<Table>,
  { from, where = sql`true` }: { from?: SQLWrapper; where?: SQL },
): SQLiteInsertBase<Table, "async", D1Result> {
  const given: Record<string, unknown> = row;
  const values = Object.entries(getTableColumns(table))
    .filter(([, column]) => !column.generated)
    .map(([key, column]) => {
      const value = given[key] === undefined ? (column.default ?? null) : given[key];
      return isSQLWrapper(value) ? value : sql.param(value, column);
    });
  // Without a WHERE, SQLite would take the ON of an upsert for a join's.
  return orm(db)
    .insert(table)
    .select(sql`SELECT ${sql.join(values, sql`, `)} ${from && sql`FROM ${from}`} WHERE ${where}`);
}

/** For a batch of D1's own statements. */
export function prepared(db: D1Database, statement: Statement): D1PreparedStatement {
  const query = statement.toSQL();
  return db.prepare(query.sql).bind(...query.params);
}

/** Of the items for one `rowsOf`. D1 and objects allow 2 MB a value. */
export const QUERY_LIMIT = { count: 5000, size: 1_000_000 };
