import { listSpentHosts } from "../src/accounts/host-spending.ts";
import { listHalts } from "../src/checks/halts.ts";
import type { Env } from "../src/env.ts";
import { logError } from "../src/log.ts";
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

// Shared by the gates of one isolate, so that a thousand busy gates make two reads a second between them.
let orders: StandingOrders = { halted: new Set(), spent: new Map() };
let readAt = 0;
let askedAt = 0;

export async function standingOrders(env: Env): Promise<StandingOrders> {
  const now = Date.now();
  if (now - readAt < STALE_AFTER_MS && now - askedAt < REFRESH_AFTER_MS) return orders;
  // One gate reads ahead while the others go by what is known. A promise could not be shared: it dies with its object.
  askedAt = now;
  try {
    const [halted, spent] = await Promise.all([listHalts(env.DB), listSpentHosts(env.DB, now)]);
    orders = { halted: new Set(halted), spent };
  } catch (error) {
    logError("standing-orders-unread", error);
  }
  readAt = Date.now();
  return orders;
}
