// The gates of one isolate share its thread and its 128 MB. Their look-ups, requests and reads take turns here, a few
// between one look at the network and the next, and only while there is memory for them.

import { SECOND_MS } from "../rules/limits.ts";
import { Turns } from "./gate/turns.ts";

/** For all requests under way. One read at a time may go beyond it, so that they never all wait for each other. */
export const MEMORY_BYTES = 32 * 1024 * 1024;
/** A request that awaits its headers. */
const REQUEST_BYTES = 16 * 1024;
/** A step takes a few milliseconds at most, so nothing else in the isolate waits long for a round to end. */
const STEPS_A_ROUND = 8;
/** An object that is reset runs no `finally`, so a share that stops showing life is taken back. */
const LIFE = { showMs: SECOND_MS, lostAfterMs: 10 * SECOND_MS };

interface Step {
  share: Share;
  /** The memory that it adds. None for a step that starts requests. */
  bytes: number;
  start(): void;
}

const waiting = new Turns<Step>();
/** The memory that each share holds, and when it last showed life. */
const shares = new Map<Share, { bytes: number; aliveAt: number }>();
let heldBytes = 0;
let overdrawn: Share | null = null;
let sweptAt = 0;
let round = { steps: 0, isEnding: false };

/** One look-up's or request's part of the isolate, until it is disposed of. */
export class Share implements Disposable {
  readonly #turn: string[];
  readonly #life = setInterval(() => showLife(this), LIFE.showMs);

  /** `turn` is whose work it is, such as an account and its check. */
  constructor(turn: string[]) {
    this.#turn = turn;
    hold(this, 0);
  }

  /** Waits until requests may start. Work that `isBegun` goes ahead of a new host's. */
  admit({ isBegun }: { isBegun: boolean }): Promise<void> {
    // One level down, since a queue's own items are served first: replies are read before more are asked for.
    return this.#wait([...this.#turn, "start"], 0, isBegun);
  }

  noteRequests(count: number): void {
    hold(this, count * REQUEST_BYTES);
  }

  /** Waits until a piece of a body may be read that takes this much memory. The newest goes first, so reads end soon. */
  reserve(bytes: number): Promise<void> {
    return this.#wait(overdrawn === this ? [] : this.#turn, bytes, true);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#life);
    takeBack(this);
    startSteps();
  }

  async #wait(turn: string[], bytes: number, first: boolean): Promise<void> {
    await new Promise<void>((start) => {
      waiting.add(turn, { share: this, bytes, start }, { first });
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
    if (heldBytes + step.bytes > MEMORY_BYTES) overdrawn = step.share;
    hold(step.share, step.bytes);
    step.start();
  }
}

function mayStart({ share, bytes }: Step): boolean {
  // The other half is for reading what these bring.
  if (bytes === 0) return heldBytes < MEMORY_BYTES / 2;
  return heldBytes + bytes <= MEMORY_BYTES || (overdrawn ?? share) === share;
}

function hold(share: Share, bytes: number): void {
  shares.set(share, { bytes: (shares.get(share)?.bytes ?? 0) + bytes, aliveAt: Date.now() });
  heldBytes += bytes;
}

function takeBack(share: Share): void {
  heldBytes -= shares.get(share)?.bytes ?? 0;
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
