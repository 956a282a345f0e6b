import { eq, getTableColumns, sql } from "drizzle-orm";
import { Problem } from "../contract/problem.ts";
import { randomId } from "../platform/ids.ts";
import { orm, transact } from "../platform/sql.ts";
import { dayOf, startOfNextDay } from "../rules/days.ts";
import { type KeyLimits, NO_LIMITS } from "./key-limits.ts";
import { LIMITS_OF_KEY, type NewKey, prepareKey } from "./keys.ts";
import { accountPlans, accounts, apiKeys, keyLimits } from "./tables.ts";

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
  plan: string | null;
  quotas: Quotas;
  used: Quotas;
}

const FIELDS = {
  ...getTableColumns(accounts),
  plan: sql<
    string | null
  >`(SELECT ${accountPlans.plan} FROM ${accountPlans} WHERE ${eq(accountPlans.accountId, accounts.id)})`,
};

function toAccount(row: typeof accounts.$inferSelect & Pick<Account, "plan">, now: number): Account {
  const { id, name, createdAt, isSuspended, plan } = row;
  return {
    id,
    name,
    createdAt,
    isSuspended,
    plan,
    quotas: { dailyLinks: row.dailyQuota, storedLinks: row.storageQuota },
    used: { dailyLinks: row.day === dayOf(now) ? row.linksToday : 0, storedLinks: row.linksStored },
  };
}

/** An account, as one of its keys opens it. */
export interface Customer extends Account {
  key: KeyLimits;
}

export async function createAccount(
  db: D1Database,
  name: string,
  quotas: Partial<Quotas> = {},
): Promise<{ id: string; key: NewKey }> {
  const id = randomId("acc");
  const { dailyLinks, storedLinks } = { ...DEFAULT_QUOTAS, ...quotas };
  const { key, insert } = await prepareKey(db, id, "first key");
  const account = { id, name, createdAt: Date.now(), dailyQuota: dailyLinks, storageQuota: storedLinks };
  await transact(db, [orm(db).insert(accounts).values(account), insert]);
  return { id, key };
}

export async function findAccount(db: D1Database, id: string): Promise<Account | null> {
  const row = await orm(db).select(FIELDS).from(accounts).where(eq(accounts.id, id)).get();
  return row ? toAccount(row, Date.now()) : null;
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
  const rows = await orm(db)
    .select(FIELDS)
    .from(accounts)
    .where(sql`${[accounts.createdAt, accounts.id]} > ${after}`)
    .orderBy(accounts.createdAt, accounts.id)
    .limit(limit);
  return rows.map((row) => toAccount(row, Date.now()));
}

/** What is not given stays as it is. */
export async function changeAccount(
  db: D1Database,
  id: string,
  { name, quotas, isSuspended }: { name?: string; quotas?: Partial<Quotas>; isSuspended?: boolean },
): Promise<Account> {
  const changes = { name, isSuspended, dailyQuota: quotas?.dailyLinks, storageQuota: quotas?.storedLinks };
  if (Object.values(changes).some((value) => value !== undefined)) {
    await orm(db).update(accounts).set(changes).where(eq(accounts.id, id));
  }
  return requireAccount(db, id);
}

export async function findCustomerByKeyHash(db: D1Database, hash: string): Promise<Customer | null> {
  const row = await orm(db)
    .select({ account: FIELDS, limits: LIMITS_OF_KEY })
    .from(apiKeys)
    .innerJoin(accounts, eq(accounts.id, apiKeys.accountId))
    .leftJoin(keyLimits, eq(keyLimits.keyId, apiKeys.id))
    .where(eq(apiKeys.hash, hash))
    .get();
  return row ? { ...toAccount(row.account, Date.now()), key: row.limits ?? NO_LIMITS } : null;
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
