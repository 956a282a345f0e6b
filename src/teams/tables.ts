import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { ROLES } from "./roles.ts";

const access = {
  role: text({ enum: ROLES }).notNull(),
  monitorIds: text({ mode: "json" }).$type<string[]>().notNull(),
};

export const users = sqliteTable("users", {
  id: text().primaryKey(),
  email: text().notNull(),
  createdAt: integer().notNull(),
});

export const members = sqliteTable("members", {
  accountId: text().notNull(),
  userId: text().notNull(),
  ...access,
  createdAt: integer().notNull(),
});

export const invitations = sqliteTable("team_invitations", {
  id: text().primaryKey(),
  accountId: text().notNull(),
  email: text().notNull(),
  ...access,
  expiresAt: integer().notNull(),
});

export const signIns = sqliteTable("sign_ins", {
  linkHash: text().primaryKey(),
  email: text().notNull(),
  codeHash: text().notNull(),
  codeTries: integer().notNull().default(0),
  destination: text().notNull(),
  expiresAt: integer().notNull(),
});

export const sessions = sqliteTable("sessions", {
  id: text().primaryKey(),
  hash: text().notNull(),
  userId: text().notNull(),
  accountId: text(),
  device: text().notNull(),
  createdAt: integer().notNull(),
  seenAt: integer().notNull(),
});

export const closedAccounts = sqliteTable("closed_accounts", {
  accountId: text().primaryKey(),
  closedAt: integer().notNull(),
});
