import { Problem } from "../contract/problem.ts";
import { randomId } from "../platform/ids.ts";
import { dayOf, startOfNextDay } from "../rules/days.ts";
import { type NewKey, prepareKey } from "./keys.ts";

const DEFAULT_QUOTAS = { dailyLinks: 100_000, storedLinks: 1_000_000 } as const;

export interface Quotas {
  dailyLinks: number;
  storedLinks: number;
}

export interface Account {
  id: string;
  name: string;
  createdAt: number;
  isSuspended: boolean;
  quotas: Quotas;
  used: Quotas;
}

export interface AccountRow {
  id: string;
  name: string;
  created_at: number;
  is_suspended: number;
  daily_quota: number;
  storage_quota: number;
  day: number;
  links_today: number;
  links_stored: number;
}

function toAccount(row: AccountRow, now: number): Account {
  return {
    id: row.id,
    name: row.name,
    createdAt: row.created_at,
    isSuspended: row.is_suspended === 1,
    quotas: { dailyLinks: row.daily_quota, storedLinks: row.storage_quota },
    used: { dailyLinks: row.day === dayOf(now) ? row.links_today : 0, storedLinks: row.links_stored },
  };
}

export async function createAccount(
  db: D1Database,
  name: string,
  quotas: Partial<Quotas> = {},
): Promise<{ id: string; key: NewKey }> {
  const id = randomId("acc");
  const { dailyLinks, storedLinks } = { ...DEFAULT_QUOTAS, ...quotas };
  const { key, insert } = await prepareKey(db, id, "first key");
  await db.batch([
    db
      .prepare("INSERT INTO accounts (id, name, created_at, daily_quota, storage_quota) VALUES (?, ?, ?, ?, ?)")
      .bind(id, name, Date.now(), dailyLinks, storedLinks),
    insert,
  ]);
  return { id, key };
}

export async function findAccount(db: D1Database, id: string): Promise<Account | null> {
  const row = await db.prepare("SELECT * FROM accounts WHERE id = ?").bind(id).first<AccountRow>();
  return row && toAccount(row, Date.now());
}

export async function requireAccount(db: D1Database, id: string): Promise<Account> {
  const account = await findAccount(db, id);
  if (!account) throw new Problem("not-found", "There is no account with this id.");
  return account;
}

/** Oldest first, from just after the account with `createdAt` and `id`. */
export async function listAccounts(
  db: D1Database,
  { limit, after = [0, ""] }: { limit: number; after?: [createdAt: number, id: string] },
): Promise<Account[]> {
  const { results } = await db
    .prepare("SELECT * FROM accounts WHERE (created_at, id) > (?, ?) ORDER BY created_at, id LIMIT ?")
    .bind(...after, limit)
    .all<AccountRow>();
  return results.map((row) => toAccount(row, Date.now()));
}

/** What is not given stays as it is. */
export async function changeAccount(
  db: D1Database,
  id: string,
  { name, quotas, isSuspended }: { name?: string; quotas?: Partial<Quotas>; isSuspended?: boolean },
): Promise<Account> {
  await db
    .prepare(
      `UPDATE accounts SET name = coalesce(?, name), is_suspended = coalesce(?, is_suspended),
         daily_quota = coalesce(?, daily_quota), storage_quota = coalesce(?, storage_quota)
       WHERE id = ?`,
    )
    .bind(name ?? null, isSuspended ?? null, quotas?.dailyLinks ?? null, quotas?.storedLinks ?? null, id)
    .run();
  return requireAccount(db, id);
}

export async function findAccountByKeyHash(db: D1Database, hash: string): Promise<Account | null> {
  const row = await db
    .prepare("SELECT accounts.* FROM api_keys JOIN accounts ON accounts.id = account_id WHERE hash = ?")
    .bind(hash)
    .first<AccountRow>();
  return row && toAccount(row, Date.now());
}

/** Refuses up front what cannot fit. The quotas themselves are kept where links are stored. */
export function requireQuota({ quotas, used }: Account, links: number, now: number): void {
  const leftToday = Math.max(0, quotas.dailyLinks - used.dailyLinks);
  if (links > leftToday) {
    const detail = `This needs ${links} of your ${quotas.dailyLinks} links a day, and ${leftToday} are left.`;
    throw new Problem("over-limit", detail, { limit: "daily-links", liftsAt: startOfNextDay(now) });
  }
  const room = Math.max(0, quotas.storedLinks - used.storedLinks);
  if (links > room) {
    const detail = `This needs room for ${links} links, and ${room} of ${quotas.storedLinks} are free. Delete old checks.`;
    throw new Problem("over-limit", detail, { limit: "stored-links" });
  }
}
