import { listSpentHosts } from "../src/accounts/host-spending.ts";
import { listHalts } from "../src/checks/halts.ts";
import type { Env } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import { SECOND_MS } from "../src/rules/limits.ts";

/** What every gate must know within a second, and no one gate could be told: objects cannot be listed. */
export interface StandingOrders {
  /** Lanes whose work is called off. The operator's stop is the lane `*`. */
  halted: Set<string>;
  /** By host: the accounts that have used up their day's requests there. */
  spent: Map<string, string[]>;
}

const REFRESH_AFTER_MS = SECOND_MS / 2;
const STALE_AFTER_MS = SECOND_MS;
/** A read that takes longer than this has probably died with its object. */
const LONGEST_READ_MS = 3 * SECOND_MS;
const GLANCE_MS = 20;

// Shared by the gates of one isolate, so that a thousand busy gates make two reads a second between them.
let orders: StandingOrders = { halted: new Set(), spent: new Map() };
let readAt = 0;
let readingSince = 0;

/** One gate reads ahead while the others go by what is known, or wait for it when that is too old. */
export async function standingOrders(env: Env): Promise<StandingOrders> {
  const askedAt = Date.now();
  // They glance rather than share the reader's promise, which would never settle if its object were reset.
  while (Date.now() - readingSince < LONGEST_READ_MS) {
    if (askedAt - readAt < STALE_AFTER_MS) return orders;
    await scheduler.wait(GLANCE_MS);
  }
  if (askedAt - readAt < REFRESH_AFTER_MS) return orders;

  readingSince = Date.now();
  try {
    const [halted, spent] = await Promise.all([listHalts(env.DB), listSpentHosts(env.DB, askedAt)]);
    orders = { halted: new Set(halted), spent };
  } catch (error) {
    logError("standing-orders-unread", error);
  }
  readAt = Date.now();
  readingSince = 0;
  return orders;
}
