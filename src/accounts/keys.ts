import { Problem } from "../contract/problem.ts";
import { randomId, sha256 } from "../platform/ids.ts";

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
): Promise<{ key: NewKey; insert: D1PreparedStatement }> {
  const secret = randomId("dk");
  const key = { id: randomId("key"), name, ending: secret.slice(-4), createdAt: Date.now(), secret };
  const insert = db
    .prepare(
      `INSERT INTO api_keys (id, account_id, name, hash, ending, created_at)
       SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE (SELECT count(*) FROM api_keys WHERE account_id = ?2) < ?7`,
    )
    .bind(key.id, accountId, name, await sha256(secret), key.ending, key.createdAt, MOST_KEYS);
  return { key, insert };
}

export async function createKey(db: D1Database, accountId: string, name: string): Promise<NewKey> {
  const { key, insert } = await prepareKey(db, accountId, name);
  const { meta } = await insert.run();
  if (meta.changes === 0) throw new Problem("conflict", `An account has at most ${MOST_KEYS} keys. Revoke one first.`);
  return key;
}

/** For an account whose keys have leaked: the new one is all that it has. */
export async function replaceKeys(db: D1Database, accountId: string, name: string): Promise<NewKey> {
  const { key, insert } = await prepareKey(db, accountId, name);
  await db.batch([db.prepare("DELETE FROM api_keys WHERE account_id = ?").bind(accountId), insert]);
  return key;
}

export async function listKeys(db: D1Database, accountId: string): Promise<Key[]> {
  const { results } = await db
    .prepare("SELECT id, name, ending, created_at AS createdAt FROM api_keys WHERE account_id = ? ORDER BY created_at")
    .bind(accountId)
    .all<Key>();
  return results;
}

export async function revokeKey(db: D1Database, accountId: string, id: string): Promise<void> {
  const { meta } = await db
    .prepare(
      `DELETE FROM api_keys WHERE id = ?1 AND account_id = ?2
       AND EXISTS (SELECT 1 FROM api_keys WHERE account_id = ?2 AND id <> ?1)`,
    )
    .bind(id, accountId)
    .run();
  if (meta.changes > 0) return;
  const isOwn = (await listKeys(db, accountId)).some((key) => key.id === id);
  throw isOwn
    ? new Problem("conflict", "This is the account's only key. Create another before you revoke it.")
    : new Problem("not-found", "The account has no key with this id.");
}
