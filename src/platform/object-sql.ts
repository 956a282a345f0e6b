import { type DrizzleSqliteDODatabase, drizzle } from "drizzle-orm/durable-sqlite";

/** Typed queries on an object's own SQLite. They are synchronous: end them with `run`, `all` or `get`. */
export type ObjectDb = DrizzleSqliteDODatabase;

/** The SQL that makes one owner's tables, a step for each version. A released step never changes. */
export interface Schema {
  name: string;
  steps: readonly string[];
}

/** Brings the schema's tables up to their latest version. This writes, so an object that must stay empty skips it. */
export function openObjectDb(storage: DurableObjectStorage, { name, steps }: Schema): ObjectDb {
  const key = `schema ${name}`;
  const version = storage.kv.get<number>(key) ?? 0;
  if (version < steps.length) {
    storage.transactionSync(() => {
      for (const step of steps.slice(version)) storage.sql.exec(step);
      storage.kv.put(key, steps.length);
    });
  }
  return drizzle(storage, { casing: "snake_case" });
}
