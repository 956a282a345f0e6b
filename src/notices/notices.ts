import { and, eq, inArray, lt, max, type SQL, sql } from "drizzle-orm";
import { accounts } from "../accounts/tables.ts";
import { insertSelect, orm, rowsOf, type Statement } from "../platform/sql.ts";
import { DAY_MS } from "../rules/limits.ts";
import type { Change, LinkChange } from "./changes.ts";
import { deliveries, notices } from "./tables.ts";

export const KEEP_NOTICES_MS = 30 * DAY_MS;
const ROWS_A_RUN = 5000;

/** For whoever starts to listen now. */
export const LAST_NOTICE_ID = sql<number>`(SELECT coalesce(${max(notices.id)}, 0) FROM ${notices})`;

/** `key` names the change among all accounts' notices. A second notice with the same key is dropped. */
export type NewNotice = { key: string; accountId: string; monitorId?: string } & Change;

export type Notice = { id: number; monitorId: string | null; createdAt: number } & Change;
export type LinkNotice = Extract<Notice, { data: LinkChange }>;

/** The columns to select for a `Notice`. A row's `type` and `data` go together, which a table's type cannot say. */
export const NOTICE_FIELDS = {
  id: notices.id,
  monitorId: notices.monitorId,
  type: notices.type,
  data: notices.data,
  createdAt: notices.createdAt,
};

export function isAboutLink(notice: Notice): notice is LinkNotice {
  return notice.type.startsWith("link.");
}

/** For the batch that makes the change itself, so that neither is stored without the other. */
export function addNotices(db: D1Database, added: NewNotice[]): Statement {
  const field = (name: keyof NewNotice): SQL => sql`value ->> ${name}`;
  const row = {
    key: field("key"),
    accountId: accounts.id,
    monitorId: field("monitorId"),
    type: field("type"),
    data: field("data"),
    createdAt: Date.now(),
  };
  // The join leaves out an account that has been deleted meanwhile.
  return insertSelect(db, notices, row, {
    from: sql`${rowsOf(added)} CROSS JOIN ${accounts}`,
    where: eq(accounts.id, field("accountId")),
  }).onConflictDoNothing({ target: notices.key });
}

/** Both tables are written in order of time, so their oldest rows are found without an index. */
export async function expireNotices(db: D1Database, now: number): Promise<void> {
  const keptFrom = now - KEEP_NOTICES_MS;
  const rowid = sql`rowid`;
  for (const table of [notices, deliveries]) {
    const [oldest] = await orm(db).select({ createdAt: table.createdAt }).from(table).orderBy(rowid).limit(1);
    if (!oldest || oldest.createdAt >= keptFrom) continue;
    const firstRows = orm(db).select({ rowid }).from(table).orderBy(rowid).limit(ROWS_A_RUN);
    await orm(db)
      .delete(table)
      .where(and(inArray(rowid, firstRows), lt(table.createdAt, keptFrom)));
  }
}
