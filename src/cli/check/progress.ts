import type { CheckView } from "../../contract/checks.ts";
import { SECOND_MS } from "../../rules/limits.ts";
import { figure, plural, roughly } from "../../rules/wording.ts";

const BAR_WIDTH = 20;
const CLEAR_LINE = "\r\x1b[K";
/** A log gets a line now and then, which also keeps CI from taking a long check for a hung one. */
const LOG_EVERY_MS = 15 * SECOND_MS;

/** How far a run's checks have come: one line that is redrawn on a terminal, and repeated in a log. */
export class Progress {
  readonly #stream: NodeJS.WriteStream;
  readonly #isLive: boolean;
  readonly #checks = new Map<string, CheckView>();
  #nextLogAt = Date.now() + 3 * SECOND_MS;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#isLive = stream.isTTY && process.env.TERM !== "dumb";
  }

  update(check: CheckView): void {
    this.#checks.set(check.id, check);
    const { text, share } = describeProgress([...this.#checks.values()]);
    if (this.#isLive) {
      const bar = "█".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      // A line that wraps could not be cleared.
      this.#stream.write(CLEAR_LINE + `${bar} ${text}`.slice(0, (this.#stream.columns || 80) - 1));
    } else if (check.state === "running" && Date.now() >= this.#nextLogAt) {
      this.#stream.write(`${text}\n`);
      this.#nextLogAt = Date.now() + LOG_EVERY_MS;
    }
  }

  clear(): void {
    if (this.#isLive) this.#stream.write(CLEAR_LINE);
  }
}

function describeProgress(checks: CheckView[]): { text: string; share: number } {
  const sum = (name: keyof CheckView["counts"]): number =>
    checks.reduce((total, { counts }) => total + counts[name], 0);
  const [total, pending, broken] = [sum("total"), sum("pending"), sum("broken")];
  if (total === 0) return { text: "Looking for links", share: 0 };
  const secondsLeft = Math.max(...checks.map((check) => check.secondsLeft ?? 0));
  const parts = [
    `${figure(total - pending)} of ${plural(total, "link")}`,
    broken > 0 && `${figure(broken)} broken`,
    secondsLeft > 0 && `about ${roughly(secondsLeft * SECOND_MS)} left`,
  ];
  return { text: parts.filter(Boolean).join(", "), share: 1 - pending / total };
}
