import { and, eq, gt, lt, type SQL } from "drizzle-orm";
import { Problem } from "../contract/problem.ts";
import { randomId, sha256 } from "../platform/ids.ts";
import { insertSelect, orm, type Statement, transact } from "../platform/sql.ts";
import { apiKeys } from "./tables.ts";

const MOST_KEYS = 50;

export interface Key {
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
  return { key: { ...key, secret }, insert };
}

export async function createKey(db: D1Database, accountId: string, name: string): Promise<NewKey> {
  const { key, insert } = await prepareKey(db, accountId, name);
  const { meta } = await insert;
  if (meta.changes === 0) throw new Problem("conflict", `An account has at most ${MOST_KEYS} keys. Revoke one first.`);
  return key;
}

/** For an account whose keys have leaked: the new one is all that it has. */
export async function replaceKeys(db: D1Database, accountId: string, name: string): Promise<NewKey> {
  const { key, insert } = await prepareKey(db, accountId, name);
  await transact(db, [orm(db).delete(apiKeys).where(eq(apiKeys.accountId, accountId)), insert]);
  return key;
}

export async function listKeys(db: D1Database, accountId: string): Promise<Key[]> {
  return orm(db)
    .select({ id: apiKeys.id, name: apiKeys.name, ending: apiKeys.ending, createdAt: apiKeys.createdAt })
    .from(apiKeys)
    .where(eq(apiKeys.accountId, accountId))
    .orderBy(apiKeys.createdAt);
}

/** Whoever has only keys to get in with keeps one. */
export async function revokeKey(db: D1Database, accountId: string, id: string, { keysToKeep = 1 } = {}): Promise<void> {
  const { meta } = await orm(db)
    .delete(apiKeys)
    .where(and(eq(apiKeys.id, id), eq(apiKeys.accountId, accountId), gt(countKeys(db, accountId), keysToKeep)));
  if (meta.changes > 0) return;
  const isOwn = (await listKeys(db, accountId)).some((key) => key.id === id);
  throw isOwn
    ? new Problem("conflict", "This is the account's only key. Create another before you revoke it.")
    : new Problem("not-found", "The account has no key with this id.");
}

function countKeys(db: D1Database, accountId: string): SQL<number> {
  return orm(db).$count(apiKeys, eq(apiKeys.accountId, accountId));
}
