import { and, eq, exists, gt, lt, not, or, type SQL } from "drizzle-orm";
import { Problem } from "../contract/problem.ts";
import { randomId, sha256 } from "../platform/ids.ts";
import { insertSelect, orm, type Statement, transact } from "../platform/sql.ts";
import { type KeyLimits, NO_LIMITS } from "./key-limits.ts";
import { apiKeys, keyLimits } from "./tables.ts";

const MOST_KEYS = 50;

/** From a left join, where it is null for a key without limits. */
export const LIMITS_OF_KEY = { isReadOnly: keyLimits.isReadOnly, site: keyLimits.site };

export interface Key extends KeyLimits {
  id: string;
  name: string;
  /** The secret's last characters, to tell keys apart. */
  ending: string;
  createdAt: number;
}

/** The secret is known only at this moment: D1 holds its hash. */
export interface NewKey extends Key {
  secret: string;
}

export async function prepareKey(
  db: D1Database,
  accountId: string,
  name: string,
): Promise<{ key: NewKey; insert: Statement<D1Result> }> {
  const secret = randomId("dk");
  const key = { id: randomId("key"), name, ending: secret.slice(-4), createdAt: Date.now() };
  const row = { ...key, accountId, hash: await sha256(secret) };
  const insert = insertSelect(db, apiKeys, row, { where: lt(countKeys(db, accountId), MOST_KEYS) });
  return { key: { ...key, ...NO_LIMITS, secret }, insert };
}

export async function createKey(db: D1Database, accountId: string, name: string, limits = NO_LIMITS): Promise<NewKey> {
  const { key, insert } = await prepareKey(db, accountId, name);
  const isThis = eq(apiKeys.id, key.id);
  const limit = insertSelect(db, keyLimits, { keyId: apiKeys.id, ...limits }, { from: apiKeys, where: isThis });
  await transact(db, limits.isReadOnly || limits.site !== null ? [insert, limit] : [insert]);
  if ((await orm(db).$count(apiKeys, isThis)) > 0) return { ...key, ...limits };
  throw new Problem("conflict", `An account has at most ${MOST_KEYS} keys. Revoke one first.`);
}

/** For an account whose keys have leaked: the new one is all that it has. */
export async function replaceKeys(db: D1Database, accountId: string, name: string): Promise<NewKey> {
  const { key, insert } = await prepareKey(db, accountId, name);
  await transact(db, [orm(db).delete(apiKeys).where(eq(apiKeys.accountId, accountId)), insert]);
  return key;
}

export async function listKeys(db: D1Database, accountId: string): Promise<Key[]> {
  const { id, name, ending, createdAt } = apiKeys;
  const rows = await orm(db)
    .select({ id, name, ending, createdAt, limits: LIMITS_OF_KEY })
    .from(apiKeys)
    .leftJoin(keyLimits, eq(keyLimits.keyId, id))
    .where(eq(apiKeys.accountId, accountId))
    .orderBy(createdAt);
  return rows.map(({ limits, ...key }) => ({ ...key, ...(limits ?? NO_LIMITS) }));
}

/** Whoever has only keys to get in with keeps one. */
export async function revokeKey(db: D1Database, accountId: string, id: string, { keysToKeep = 1 } = {}): Promise<void> {
  const isLimited = exists(orm(db).select().from(keyLimits).where(eq(keyLimits.keyId, apiKeys.id)));
  const fullKeys = orm(db).$count(apiKeys, and(eq(apiKeys.accountId, accountId), not(isLimited)));
  const { meta } = await orm(db)
    .delete(apiKeys)
    .where(and(eq(apiKeys.id, id), eq(apiKeys.accountId, accountId), or(isLimited, gt(fullKeys, keysToKeep))));
  if (meta.changes > 0) return;
  const isOwn = (await listKeys(db, accountId)).some((key) => key.id === id);
  throw isOwn
    ? new Problem("conflict", "This is the account's only key without limits. Create another before you revoke it.")
    : new Problem("not-found", "The account has no key with this id.");
}

function countKeys(db: D1Database, accountId: string): SQL<number> {
  return orm(db).$count(apiKeys, eq(apiKeys.accountId, accountId));
}
