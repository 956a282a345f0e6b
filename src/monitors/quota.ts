import { and, eq, type SQL, sql } from "drizzle-orm";
import { accounts } from "../accounts/tables.ts";
import { Problem } from "../contract/problem.ts";
import { orm } from "../platform/sql.ts";
import { IS_NOT_DELETED } from "./monitor.ts";
import { monitors } from "./tables.ts";

/** How many more links the account may watch. They are counted apart from the links of its checks. */
export function roomToWatch(db: D1Database, accountId: string): SQL<number> {
  const used = orm(db)
    .select({ used: sql`coalesce(sum(${monitors.total}), 0)` })
    .from(monitors)
    .where(and(eq(monitors.accountId, accountId), IS_NOT_DELETED));
  const quota = orm(db).select({ quota: accounts.storageQuota }).from(accounts).where(eq(accounts.id, accountId));
  return sql`max(0, coalesce(${quota}, 0) - ${used})`;
}

export async function findRoomToWatch(db: D1Database, accountId: string): Promise<number> {
  const { room } = await orm(db).get<{ room: number }>(sql`SELECT ${roomToWatch(db, accountId)} AS room`);
  return room;
}

/** Refuses up front what cannot fit. The quota itself is kept where watches are added. */
export function requireRoom(links: number, room: number): void {
  if (links <= room) return;
  const detail = `This needs room to watch ${links} more links, and your quota has room for ${room}.`;
  throw new Problem("over-limit", detail, { limit: "watched-links" });
}
