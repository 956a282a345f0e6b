import type { CheckView } from "../contract/checks.ts";
import { DAY_MS } from "../rules/limits.ts";
import type { Reason } from "../rules/verdict/reasons.ts";

const KEEP_NOTICES_MS = 30 * DAY_MS;
const ROWS_A_RUN = 5000;

/** `link.broken` is the first confirmed failure on the customer's own host. */
export const LINK_NOTICES = ["link.broken", "link.dead", "link.unreachable", "link.recovered"] as const;

export const NOTICE_TYPES = [
  ...LINK_NOTICES,
  "source.unreadable",
  "source.readable",
  "proof.lapsing",
  "proof.lapsed",
  "check.finished",
] as const satisfies Change["type"][];
export type NoticeType = (typeof NOTICE_TYPES)[number];

/** For whoever starts to listen now. */
export const LAST_NOTICE_ID = "(SELECT coalesce(max(id), 0) FROM notices)";

export interface LinkChange {
  url: string;
  reason: Reason;
  status: number | null;
}

export type Change =
  | { type: (typeof LINK_NOTICES)[number]; data: LinkChange }
  | { type: "source.unreadable"; data: { target: string; error: string } }
  | { type: "source.readable"; data: { target: string } }
  | { type: "proof.lapsing"; data: { siteId: string; host: string; provenUntil: string; failure: string | null } }
  | { type: "proof.lapsed"; data: { siteId: string; host: string } }
  | { type: "check.finished"; data: { check: CheckView } };

/** `key` names the change among all accounts' notices. A second notice with the same key is dropped. */
export type NewNotice = { key: string; accountId: string; monitorId?: string } & Change;

export type Notice = { id: number; monitorId: string | null; createdAt: number } & Change;
export type LinkNotice = Extract<Notice, { data: LinkChange }>;

export interface NoticeRow {
  id: number;
  monitor_id: string | null;
  type: NoticeType;
  data: string;
  created_at: number;
}

export function toNotice({ id, monitor_id, type, data, created_at }: NoticeRow): Notice {
  return { id, monitorId: monitor_id, type, data: JSON.parse(data), createdAt: created_at };
}

export function isAboutLink(notice: Notice): notice is LinkNotice {
  return notice.type.startsWith("link.");
}

/** For the batch that makes the change itself, so that neither is stored without the other. */
export function addNotices(db: D1Database, notices: NewNotice[]): D1PreparedStatement {
  return db
    .prepare(
      `INSERT INTO notices (key, account_id, monitor_id, type, data, created_at)
       SELECT value ->> 'key', accounts.id, value ->> 'monitorId', value ->> 'type', value -> 'data', ?2
       FROM json_each(?1) CROSS JOIN accounts WHERE accounts.id = value ->> 'accountId'
       ON CONFLICT (key) DO NOTHING`,
    )
    .bind(JSON.stringify(notices), Date.now());
}

/** Both tables are written in order of time, so their oldest rows are found without an index. */
export async function expireNotices(db: D1Database, now: number): Promise<void> {
  for (const table of ["notices", "deliveries"]) {
    const oldest = await db
      .prepare(`SELECT created_at FROM ${table} ORDER BY rowid LIMIT 1`)
      .first<number>("created_at");
    if (oldest === null || oldest >= now - KEEP_NOTICES_MS) continue;
    await db
      .prepare(
        `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} ORDER BY rowid LIMIT ?) AND created_at < ?`,
      )
      .bind(ROWS_A_RUN, now - KEEP_NOTICES_MS)
      .run();
  }
}
