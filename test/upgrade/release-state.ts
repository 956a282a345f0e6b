// A state folder that release 0.1.0 wrote, and the replies that it gave. fixtures/0.1.0/record.ts made both.
import { globSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";

const FIXTURE = join(import.meta.dirname, "fixtures/0.1.0");
const DAY_MS = 86_400_000;
const DOWNTIME_MS = 60_000;
/** A number or date this close to the fixture's making is one of its times. A cited date lies further back. */
const NEAR_DAYS = 100;

const read = (path: string) => readFileSync(join(FIXTURE, path), "utf8");
const dayOf = (ms: number) => Math.floor(ms / DAY_MS);

/** Writes the state into `stateDir` as if the old release had stopped a minute ago, and returns what it recorded. */
export function restoreReleaseState(stateDir: string) {
  const record = read("replies.json");
  const moveTimes = timeMover(JSON.parse(record).madeAt, Date.now() - DOWNTIME_MS);
  for (const dump of globSync("**/*.sql", { cwd: join(FIXTURE, "state") })) {
    const path = join(stateDir, dump.replace(/\.sql$/, ""));
    mkdirSync(dirname(path), { recursive: true });
    using db = new DatabaseSync(path, { enableForeignKeyConstraints: false });
    // A listing's version began as a time, but must stay equal to the one in its gate's binary notes.
    const statements = read(join("state", dump))
      .split("\n")
      .map((line) => (line.startsWith("INSERT INTO listing_domains") ? line : moveTimes(line)));
    db.exec(`BEGIN; ${statements.join("\n")} COMMIT;`);
  }
  return JSON.parse(moveTimes(record));
}

/** Checks expire and proofs lapse, so the fixture's times move with the calendar: instants exactly, and days by whole days. */
function timeMover(from: number, to: number) {
  const days = dayOf(Date.now()) - dayOf(from);
  const move = (ms: number) => {
    if (Math.abs(ms - from) > NEAR_DAYS * DAY_MS) return ms;
    return ms + (ms % DAY_MS === 0 ? days * DAY_MS : to - from);
  };
  return (text: string) =>
    text
      .replace(/\b\d{13}\b/g, (ms) => String(move(Number(ms))))
      .replace(/(?<=[(,])\d{5}(?=,)/g, (day) => String(move(Number(day) * DAY_MS) / DAY_MS))
      .replace(/(?<=")\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?(?=")/g, (date) =>
        new Date(move(Date.parse(date))).toISOString().slice(0, date.length),
      );
}
