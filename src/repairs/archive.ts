import { refuseExcluded } from "../checks/link-errand.ts";
import type { Repair } from "../contract/repairs.ts";
import { visit } from "../probe/visit.ts";
import { fragmentOf, hasQuery, withoutFragment } from "../rules/address/address.ts";
import { DAY_MS, POLITENESS } from "../rules/limits.ts";
import type { OpenLink, RepairContext, Repairer } from "./repairer.ts";
import { captureQueries, readCapture, WAYBACK_PACE, waybackTime } from "./wayback.ts";

export const REMEMBER_MS = { copy: 30 * DAY_MS, noCopy: 7 * DAY_MS } as const;

const NO_COPY: Repair = { obstacle: "no-copy" };

/** Finds the Wayback Machine's copies of a check's broken links. */
export class ArchiveRepairer implements Repairer {
  readonly #context: RepairContext;
  #failuresInARow = 0;

  constructor(context: RepairContext) {
    this.#context = context;
  }

  async repair({ url, citedAt }: OpenLink): Promise<Repair> {
    const { env, check } = this.#context;
    const address = withoutFragment(url);
    // A check without an account shares nothing with any other.
    const owner = hasQuery(address) ? (check.accountId ?? check.id) : "";
    const key: Key = [address, citedAt === null ? "" : waybackTime(citedAt), owner];
    let found = await recall(env.DB, key);
    if (found === null) {
      found = await this.#lookUp(address, citedAt);
      if ("url" in found || found === NO_COPY) await remember(env.DB, key, "url" in found ? found.url : null);
    }
    return "url" in found ? { url: found.url + fragmentOf(url) } : found;
  }

  /** An Archive that is down is left alone for the rest of the check. */
  async #lookUp(address: string, citedAt: number | null): Promise<Repair> {
    if (this.#failuresInARow >= POLITENESS.silentLinks) return { obstacle: "archive-silent" };
    const found = await this.#query(address, citedAt);
    const hasFailed = "obstacle" in found && found.obstacle === "archive-silent";
    this.#failuresInARow = hasFailed ? this.#failuresInARow + 1 : 0;
    return found;
  }

  async #query(address: string, citedAt: number | null): Promise<Repair> {
    const { ask, check } = this.#context;
    const plan = { read: "bytes", ...WAYBACK_PACE, atHop: refuseExcluded(check.terms.exclude) } as const;
    for (const query of captureQueries(address, citedAt, Date.now())) {
      const found = readCapture(await visit(ask, query, plan));
      if (found !== null) return found;
    }
    return NO_COPY;
  }
}

type Key = [address: string, cited: string, owner: string];

async function recall(db: D1Database, key: Key): Promise<Repair | null> {
  const row = await db
    .prepare("SELECT copy FROM archive_copies WHERE address = ? AND cited = ? AND owner = ? AND expires_at > ?")
    .bind(...key, Date.now())
    .first<{ copy: string | null }>();
  return row && (row.copy === null ? NO_COPY : { url: row.copy });
}

async function remember(db: D1Database, key: Key, copy: string | null): Promise<void> {
  await db
    .prepare("INSERT OR REPLACE INTO archive_copies (address, cited, owner, copy, expires_at) VALUES (?, ?, ?, ?, ?)")
    .bind(...key, copy, Date.now() + (copy === null ? REMEMBER_MS.noCopy : REMEMBER_MS.copy))
    .run();
}
