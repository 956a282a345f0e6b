import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ProofMethod } from "../contract/sites.ts";

/** An account's claim to a host. */
export const sites = sqliteTable("sites", {
  id: text().primaryKey(),
  accountId: text().notNull(),
  host: text().notNull(),
  token: text().notNull(),
  createdAt: integer().notNull(),
  /** How it was last proven, and until when that holds. */
  method: text().$type<ProofMethod>(),
  provenUntil: integer(),
  /** What the proof covers: `example.org` is that host, `.example.org` also all under it. */
  scopes: text({ mode: "json" }).$type<string[]>().notNull().default([]),
  /** The registrable domain. */
  domain: text().notNull(),
  /** When cron next looks for the token, and what it found instead the last time. */
  renewAt: integer(),
  renewalFailure: text(),
  /** The customer's last attempt at a proof, once it has ended. */
  attemptMethod: text().$type<ProofMethod>(),
  attemptAt: integer(),
  attemptFailure: text(),
});

/** A claim whose proof somebody is being guided to. */
export const proofGuides = sqliteTable("proof_guides", {
  siteId: text().primaryKey(),
  /** The secret in the address of the page for whoever runs the site. */
  token: text().notNull(),
  /** When somebody last asked for a look, and when cron next looks. */
  askedAt: integer().notNull(),
  lookAt: integer(),
});

/** What the last look by each method found in place of the token. */
export const proofFindings = sqliteTable("proof_findings", {
  siteId: text().notNull(),
  method: text().$type<ProofMethod>().notNull(),
  failure: text().notNull(),
  foundAt: integer().notNull(),
});
