import type { Cut, PagesLeft } from "../../contract/checks.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { progressRow } from "./object-tables.ts";

/** A check whose results the monitor has yet to take. Its id is stored before it starts, so it cannot be lost. */
export interface OpenCheck {
  id: string;
  openedAt: number;
  isStarted: boolean;
  /** Where taking its links goes on from. */
  linksAfter?: string;
  /** A further check, which shows whether our own network worked while this one met silence. */
  witnessId?: string;
}

export interface Batch extends OpenCheck {
  isRecheck: boolean;
}

/** What a run has shown so far of the pages that the source holds, by their ids. */
export interface RunNotes {
  watchedBefore: number;
  read: number[];
  /** Read whole, without some of their earlier links. */
  shrunk: number[];
  gone: number[];
  /** Asked for in vain. */
  kept: number[];
  /** Whether a passing cause may have hidden links to other pages. */
  hasGaps: boolean;
  hasUnreadSitemap: boolean;
  /** Whether robots.txt now forbids a page that was read before. */
  isKeptOutByRobots: boolean;
}

export interface Run extends OpenCheck {
  /** Where taking its pages goes on from. Null once all are taken. */
  pagesAfter?: number | null;
  notes?: RunNotes;
}

/** All of a monitor's state but its settings, links and pages. D1 has a copy of what others need. */
export interface Progress {
  /** Set while the rows that release 0.1.0 kept in D1 are taken over. */
  importing?:
    | { linksAfter: string }
    | { clear: [after: string, last: string] }
    | { eventsAfter: [at: number, url: string] };
  /** After that import, until a run has seen the whole source. */
  needsCompleteRun: boolean;
  /** A site that has never been crawled, and whose start page is watched until it is proven. */
  awaitsProof: boolean;
  nextRunAt: number;
  lastRunAt: number | null;
  lastCheckId: string | null;
  firstRunEndedAt: number | null;
  /** When its page was last asked for, and where the redirects ended. The weekly limit goes by both. */
  readAt: number | null;
  readUrl: string | null;
  sourceError: string | null;
  /** Since when each run has failed for a fault of ours. */
  faultSince?: number;
  cutShort: Cut | null;
  pagesLeft?: PagesLeft;
  missingLinks: number;
  unreadPages: number;
  run: Run | null;
  batch: Batch | null;
  /** The last event whose notice is in D1. */
  toldThrough: number;
}

export function firstProgress(now: number): Progress {
  return {
    needsCompleteRun: false,
    awaitsProof: false,
    nextRunAt: now,
    lastRunAt: null,
    lastCheckId: null,
    firstRunEndedAt: null,
    readAt: null,
    readUrl: null,
    sourceError: null,
    cutShort: null,
    missingLinks: 0,
    unreadPages: 0,
    run: null,
    batch: null,
    toldThrough: 0,
  };
}

export function findProgress(db: ObjectDb): Progress | undefined {
  return db.select().from(progressRow).get()?.value;
}

export function readProgress(db: ObjectDb): Progress {
  return findProgress(db) ?? firstProgress(0);
}

export function changeProgress(db: ObjectDb, changes: Partial<Progress>): void {
  const value = { ...readProgress(db), ...changes };
  db.insert(progressRow).values({ id: 1, value }).onConflictDoUpdate({ target: progressRow.id, set: { value } }).run();
}
