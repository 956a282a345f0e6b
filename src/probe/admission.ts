// The gates of one isolate share its thread and its 128 MB. Their look-ups, requests and reads take turns here, a few
// between one look at the network and the next, and only while there is memory for them.

import { SECOND_MS } from "../rules/limits.ts";
import { Turns } from "./gate/turns.ts";

const MB = 1024 * 1024;
/**
 * How much may be held in all for each kind of step to go ahead. Reads that have begun get room to end, and a caller
 * that holds little gets the rest, so that another's slow sites do not hold it up. Beyond these, one begun read at a
 * time goes on uncounted, so that they never all wait for each other.
 */
export const CEILINGS = { start: 16 * MB, firstRead: 24 * MB, furtherRead: 40 * MB, lightCaller: 48 * MB };
const LIGHT_CALLER_BYTES = MB;
/** A request that awaits its headers. */
const REQUEST_BYTES = 16 * 1024;
/** A step takes a few milliseconds at most, so nothing else in the isolate waits long for a round to end. */
const STEPS_A_ROUND = 8;
/** An object that is reset runs no `finally`, so a share that stops showing life is taken back. */
const LIFE = { showMs: SECOND_MS, lostAfterMs: 10 * SECOND_MS };

interface Step {
  share: Share;
  kind: "start" | "firstRead" | "furtherRead";
  /** The memory that it adds. */
  bytes: number;
  start(): void;
}

const waiting = new Turns<Step>();
/** The memory that each share holds, and when it last showed life. */
const shares = new Map<Share, { bytes: number; aliveAt: number }>();
const heldByCaller = new Map<string, number>();
let heldBytes = 0;
let overdrawn: Share | null = null;
let sweptAt = 0;
let round = { steps: 0, isEnding: false };

/** One look-up's or request's part of the isolate, until it is disposed of. */
export class Share implements Disposable {
  readonly caller: string;
  readonly #turn: string[];
  readonly #life = setInterval(() => showLife(this), LIFE.showMs);
  #reservedBytes = 0;

  /** `turn` is whose work it is, such as an account and its check. */
  constructor(turn: string[]) {
    this.caller = turn.join();
    this.#turn = turn;
    hold(this, 0);
  }

  /** Waits until requests may start. Work that `isBegun` goes ahead of a new host's. */
  admit({ isBegun }: { isBegun: boolean }): Promise<void> {
    // A queue's own items are served before those further down, so replies are read before more are asked for.
    return this.#wait([...this.#turn, "first", "start"], { kind: "start", bytes: 0 }, isBegun);
  }

  noteRequests(count: number): void {
    hold(this, count * REQUEST_BYTES);
  }

  /** Waits until a further piece of a body may be read, with which the read takes `totalBytes` of memory. */
  reserve(totalBytes: number): Promise<void> {
    const isBegun = this.#reservedBytes > 0;
    const bytes = totalBytes - this.#reservedBytes;
    this.#reservedBytes = totalBytes;
    // These always go ahead, so they must not stand behind a read that waits for memory.
    const turn = overdrawn === this || bytes === 0 ? this.#turn : [...this.#turn, isBegun ? "further" : "first"];
    return this.#wait(turn, { kind: isBegun ? "furtherRead" : "firstRead", bytes }, isBegun);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#life);
    takeBack(this);
    startSteps();
  }

  async #wait(turn: string[], step: Pick<Step, "kind" | "bytes">, first: boolean): Promise<void> {
    await new Promise<void>((start) => {
      waiting.add(turn, { ...step, share: this, start }, { first });
      startSteps();
    });
    // A timer belongs to the object that sets it, so that is one which has just been seen to run.
    if (!round.isEnding) setTimeout(beginRound, 1);
    round.isEnding = true;
  }
}

function beginRound(): void {
  round = { steps: 0, isEnding: false };
  startSteps();
}

function startSteps(): void {
  for (; round.steps < STEPS_A_ROUND; round.steps++) {
    const step = waiting.take(undefined, mayStart);
    if (!step) return;
    if (fits(step)) hold(step.share, step.bytes);
    else overdrawn = step.share;
    step.start();
  }
}

function mayStart(step: Step): boolean {
  return fits(step) || (step.kind === "furtherRead" && (overdrawn ?? step.share) === step.share);
}

function fits({ share, kind, bytes }: Step): boolean {
  if (kind === "furtherRead" && bytes === 0) return true;
  const isLight = (heldByCaller.get(share.caller) ?? 0) < LIGHT_CALLER_BYTES;
  return heldBytes + bytes <= CEILINGS[isLight ? "lightCaller" : kind];
}

function hold(share: Share, bytes: number): void {
  shares.set(share, { bytes: (shares.get(share)?.bytes ?? 0) + bytes, aliveAt: Date.now() });
  heldBytes += bytes;
  const own = (heldByCaller.get(share.caller) ?? 0) + bytes;
  if (own > 0) heldByCaller.set(share.caller, own);
  else heldByCaller.delete(share.caller);
}

function takeBack(share: Share): void {
  hold(share, -(shares.get(share)?.bytes ?? 0));
  shares.delete(share);
  if (overdrawn === share) overdrawn = null;
}

/** Also makes up for what has gone with an object that was reset: its memory, and perhaps the round's timer. */
function showLife(share: Share): void {
  const now = Date.now();
  hold(share, 0);
  if (now - sweptAt < LIFE.showMs) return;
  sweptAt = now;
  for (const [other, { aliveAt }] of shares) if (now - aliveAt > LIFE.lostAfterMs) takeBack(other);
  beginRound();
}
