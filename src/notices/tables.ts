import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Change, NoticeType } from "./changes.ts";

/** A change that an account may want to hear of. Ids only grow, so whoever is told keeps the last id as its place. */
export const notices = sqliteTable("notices", {
  id: integer().primaryKey({ autoIncrement: true }),
  key: text().notNull(),
  accountId: text().notNull(),
  monitorId: text(),
  type: text().$type<NoticeType>().notNull(),
  data: text({ mode: "json" }).$type<Change["data"]>().notNull(),
  createdAt: integer().notNull(),
});

/** Only an address that has answered its challenge gets a row here. */
export const webhooks = sqliteTable("webhooks", {
  id: text().primaryKey(),
  accountId: text().notNull(),
  url: text().notNull(),
  events: text({ mode: "json" }).$type<NoticeType[]>().notNull(),
  secret: text().notNull(),
  createdAt: integer().notNull(),
  /** The last notice that has been put in its outbox or passed over. */
  toldThrough: integer().notNull(),
  /** Null while there is nothing to send. */
  dueAt: integer(),
  /** Failed attempts in a row, the time of the first, and the end of the pause after the last. */
  failures: integer().notNull().default(0),
  failingSince: integer(),
  pausedUntil: integer().notNull().default(0),
  disabledReason: text(),
});

/** Carries a challenge's outcome to the request that waits for it. */
export const challenges = sqliteTable("challenges", {
  token: text().primaryKey(),
  createdAt: integer().notNull(),
  isOver: integer({ mode: "boolean" }).notNull().default(false),
  failure: text(),
});

/** The webhooks' outbox, and the record of what was sent. */
export const deliveries = sqliteTable("deliveries", {
  webhookId: text().notNull(),
  /** The first of its notices. */
  noticeId: integer().notNull(),
  /** The `webhook-id` header, which is the same in every attempt. */
  id: text().notNull(),
  state: text({ enum: ["pending", "delivered", "failed"] })
    .notNull()
    .default("pending"),
  attempts: integer().notNull().default(0),
  createdAt: integer().notNull(),
  dueAt: integer().notNull(),
  attemptedAt: integer(),
  status: integer(),
  error: text(),
  body: text().notNull(),
});

/** An e-mail address's consent to hear from one account, whichever of its monitors name the address. */
export const subscribers = sqliteTable("subscribers", {
  id: text().primaryKey(),
  accountId: text().notNull(),
  /** Compared without regard to letter case. */
  email: text().notNull(),
  /** Known to the mailbox alone: the account never sees it. */
  token: text().notNull(),
  state: text({ enum: ["pending", "confirmed", "unsubscribed"] })
    .notNull()
    .default("pending"),
  invitedAt: integer().notNull(),
  /** The last notice that a digest has covered or passed over, and when the last digest was written. */
  toldThrough: integer().notNull().default(0),
  toldAt: integer().notNull().default(0),
  /** Null while there is nothing to tell. */
  dueAt: integer(),
});

export const recipients = sqliteTable("recipients", {
  monitorId: text().notNull(),
  subscriberId: text().notNull(),
});

/** When an address was put on a monitor's list. One without a row here was added by release 0.1.0. */
export const recipientStarts = sqliteTable("recipient_starts", {
  subscriberId: text().notNull(),
  monitorId: text().notNull(),
  addedAt: integer().notNull(),
  /** It hears of no notice up to this one. */
  afterNotice: integer().notNull(),
  /** Until a digest has looked at it after the monitor's first run. */
  awaitsSummary: integer({ mode: "boolean" }).notNull().default(true),
});

/** The secret address of an account's overview page. */
export const overviews = sqliteTable("overviews", {
  accountId: text().primaryKey(),
  token: text().notNull(),
});
