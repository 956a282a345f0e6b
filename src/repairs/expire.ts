import { lte } from "drizzle-orm";
import { orm, transact } from "../platform/sql.ts";
import { archiveCopies, hostsWithoutHttps } from "./tables.ts";

export async function expireRepairs(db: D1Database, now: number): Promise<void> {
  await transact(
    db,
    [hostsWithoutHttps, archiveCopies].map((table) => orm(db).delete(table).where(lte(table.expiresAt, now))),
  );
}
