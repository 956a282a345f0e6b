import { MINUTE_MS } from "../rules/limits.ts";

/** The lane that stands for all lanes. */
const EVERYTHING = "*";
/** Long enough for every gate that holds the lane's work to have looked. */
const HALT_MS = 10 * MINUTE_MS;

/** Has every gate drop a lane's waiting work. */
export function haltLane(db: D1Database, lane: string, now: number): D1PreparedStatement {
  return db.prepare("INSERT OR REPLACE INTO halts (lane, until) VALUES (?, ?)").bind(lane, now + HALT_MS);
}

/** The operator's stop of all outbound requests. Work stays pending in D1, and the sweep sends it on afterwards. */
export async function setStopped(db: D1Database, stopped: boolean): Promise<void> {
  const sql = stopped ? "INSERT OR IGNORE INTO halts (lane) VALUES (?)" : "DELETE FROM halts WHERE lane = ?";
  await db.prepare(sql).bind(EVERYTHING).run();
}

export async function isStopped(db: D1Database): Promise<boolean> {
  return (await db.prepare("SELECT 1 FROM halts WHERE lane = ?").bind(EVERYTHING).first()) !== null;
}

export async function listHalts(db: D1Database): Promise<string[]> {
  const { results } = await db.prepare("SELECT lane FROM halts").all<{ lane: string }>();
  return results.map((row) => row.lane);
}

export function isHalted(halted: ReadonlySet<string>, lane: string): boolean {
  return halted.has(EVERYTHING) || halted.has(lane);
}

export async function expireHalts(db: D1Database, now: number): Promise<void> {
  await db.prepare("DELETE FROM halts WHERE until < ?").bind(now).run();
}
