import { and, eq, gt } from "drizzle-orm";
import type { CheckRun } from "../checks/owner/run.ts";
import { refuseExcluded } from "../checks/visit-link.ts";
import type { Repair } from "../contract/repairs.ts";
import { orm } from "../platform/sql.ts";
import { visit } from "../probe/visit.ts";
import { fragmentOf, hasQuery, withoutFragment } from "../rules/address/address.ts";
import { DAY_MS, POLITENESS } from "../rules/limits.ts";
import type { OpenLink, Repairer } from "./repairer.ts";
import { archiveCopies } from "./tables.ts";
import { captureQueries, readCapture, WAYBACK_PACE, waybackTime } from "./wayback.ts";

export const REMEMBER_MS = { copy: 30 * DAY_MS, noCopy: 7 * DAY_MS } as const;

const NO_COPY: Repair = { obstacle: "no-copy" };

/** Finds the Wayback Machine's copies of a check's broken links. */
export class ArchiveRepairer implements Repairer {
  readonly #run: CheckRun;
  #failuresInARow = 0;

  constructor(run: CheckRun) {
    this.#run = run;
  }

  async repair({ url, citedAt }: OpenLink): Promise<Repair> {
    const { env, check } = this.#run;
    const address = withoutFragment(url);
    // A check without an account shares nothing with any other.
    const owner = hasQuery(address) ? (check.accountId ?? check.id) : "";
    const key: Key = { address, cited: citedAt === null ? "" : waybackTime(citedAt), owner };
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
    const { ask, check } = this.#run;
    const plan = { read: "bytes", ...WAYBACK_PACE, atHop: refuseExcluded(check.terms.exclude) } as const;
    for (const query of captureQueries(address, citedAt, Date.now())) {
      const found = readCapture(await visit(ask, query, plan));
      if (found !== null) return found;
    }
    return NO_COPY;
  }
}

type Key = Pick<typeof archiveCopies.$inferSelect, "address" | "cited" | "owner">;

async function recall(db: D1Database, key: Key): Promise<Repair | null> {
  const { address, cited, owner, expiresAt } = archiveCopies;
  const [row] = await orm(db)
    .select()
    .from(archiveCopies)
    .where(and(eq(address, key.address), eq(cited, key.cited), eq(owner, key.owner), gt(expiresAt, Date.now())));
  if (!row) return null;
  return row.copy === null ? NO_COPY : { url: row.copy };
}

async function remember(db: D1Database, key: Key, copy: string | null): Promise<void> {
  const { address, cited, owner } = archiveCopies;
  const said = { copy, expiresAt: Date.now() + (copy === null ? REMEMBER_MS.noCopy : REMEMBER_MS.copy) };
  await orm(db)
    .insert(archiveCopies)
    .values({ ...key, ...said })
    .onConflictDoUpdate({ target: [address, cited, owner], set: said });
}
