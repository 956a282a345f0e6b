import { and, count, desc, eq, gt, gte, lt, sql } from "drizzle-orm";
import { timestamp } from "../../contract/checks.ts";
import { MONITOR_LIMITS, type MonitorEventView, NEWS, type NewsKind, type NewsType } from "../../contract/monitors.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { DAY_MS } from "../../rules/limits.ts";
import { REASONS } from "../../rules/verdict/reasons.ts";
import type { Source } from "../rules/source.ts";
import { type EventRow, events, links } from "./object-tables.ts";
import { changeProgress, readProgress } from "./progress.ts";
import { positionIn, type Range, type Slice, toSlice } from "./slices.ts";

export function addEvent(db: ObjectDb, event: typeof events.$inferInsert): void {
  db.insert(events).values(event).run();
}

/** Notes why the source could not be read, or that it could. Only a change between the two is an event. */
export function noteSourceError(db: ObjectDb, { target }: Source, error: string | null, at: number): void {
  const hasChanged = (error === null) !== (readProgress(db).sourceError === null);
  changeProgress(db, { sourceError: error });
  const type = error === null ? "source.readable" : "source.unreadable";
  if (hasChanged) addEvent(db, { type, at, url: target ?? "", error });
}

/** Oldest first. */
export function listEventsAfter(db: ObjectDb, id: number, limit: number): EventRow[] {
  return db.select().from(events).where(gt(events.id, id)).orderBy(events.id).limit(limit).all();
}

export function expireEvents(db: ObjectDb, now: number): void {
  const oldest = now - MONITOR_LIMITS.keepDays * DAY_MS;
  const firstKept = db.select().from(events).where(gte(events.at, oldest)).orderBy(events.id).limit(1).get();
  db.delete(events)
    .where(firstKept && lt(events.id, firstKept.id))
    .run();
}

/** Newest first. */
export function listEvents(db: ObjectDb, { limit, after }: Range): Slice<MonitorEventView> {
  const [id] = positionIn(after, [Number.MAX_SAFE_INTEGER]);
  const rows = db
    .select()
    .from(events)
    .where(lt(events.id, id))
    .orderBy(desc(events.id))
    .limit(limit + 1)
    .all();
  const { items, next } = toSlice(rows, limit, (row) => [row.id]);
  const view = ({ type, at, url, reason, error }: EventRow): MonitorEventView => {
    return { type, at: timestamp(at), url, reason, message: reason ? REASONS[reason].message : error };
  };
  return { items: items.map(view), next };
}

export interface NewsItem {
  type: NewsType;
  at: number;
  url: string;
}

export interface NewsQuery extends Range {
  kind: NewsKind;
}

/** Each link's last event, if that is recent and still true. Newest first. */
export function listNews(db: ObjectDb, query: NewsQuery, now: number): Slice<NewsItem> & { count: number } {
  const { kind, limit, after } = query;
  const [at, url] = positionIn(after, [Number.MAX_SAFE_INTEGER, ""]);
  const isNews = and(eq(links.newsKind, kind), gte(links.newsAt, now - NEWS.days * DAY_MS));
  const rows = db
    .select({ type: sql<NewsType>`${links.newsType}`, at: sql<number>`${links.newsAt}`, url: links.url })
    .from(links)
    .where(and(isNews, sql`(${links.newsAt}, ${links.url}) < (${at}, ${url})`))
    .orderBy(desc(links.newsAt), desc(links.url))
    .limit(limit + 1)
    .all();
  const counted = db.select({ id: links.id }).from(links).where(isNews).limit(NEWS.mostCounted).as("counted");
  const total = db.select({ count: count() }).from(counted).get()?.count ?? 0;
  return { ...toSlice(rows, limit, (row) => [row.at, row.url]), count: total };
}
