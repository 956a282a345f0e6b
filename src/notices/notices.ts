import type { Reason } from "../rules/reasons.ts";
import type { CheckView } from "../rules/views.ts";

export interface LinkChange {
  url: string;
  reason: Reason;
  status: number | null;
}

export type Change =
  /** `link.broken` is the first confirmed failure on the customer's own host. */
  | { type: "link.dead" | "link.unreachable" | "link.broken" | "link.recovered"; data: LinkChange }
  | { type: "source.unreadable"; data: { target: string; error: string } }
  | { type: "source.readable"; data: { target: string } }
  | { type: "proof.lapsing"; data: { siteId: string; host: string; provenUntil: string; failure: string | null } }
  | { type: "proof.lapsed"; data: { siteId: string; host: string } }
  | { type: "check.finished"; data: { check: CheckView } };

/** `key` names the change among all accounts' notices. A second notice with the same key is dropped. */
export type NewNotice = { key: string; accountId: string; monitorId?: string } & Change;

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
