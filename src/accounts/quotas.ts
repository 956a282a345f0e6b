import { type SQL, sql } from "drizzle-orm";
import { dayOf } from "../rules/days.ts";
import { accounts } from "./tables.ts";

/** How many more links an account may check and store just now, for use in the statement that adds them. */
export function roomForLinks(accountId: string, now: number): SQL<number> {
  const { id, dailyQuota, day, linksToday, storageQuota, linksStored } = accounts;
  const leftToday = sql`${dailyQuota} - iif(${day} = ${dayOf(now)}, ${linksToday}, 0)`;
  return sql`coalesce((SELECT max(0, min(${leftToday}, ${storageQuota} - ${linksStored}))
    FROM ${accounts} WHERE ${id} = ${accountId}), 0)`;
}
