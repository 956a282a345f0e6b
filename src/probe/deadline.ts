/** Time is counted in steps, each as long as it was meant to be, however late a busy isolate gets round to it. */
const STEP_MS = 500;

/**
 * Aborts a request when the site's time is up, and on leaving scope, which drops whatever was not read.
 * `AbortSignal.timeout()` cannot be cancelled, and its timer would keep a Durable Object billed.
 */
export class Deadline implements Disposable {
  /** For how long it was we who kept the site waiting. */
  pausedMs = 0;
  readonly #controller = new AbortController();
  #timer: ReturnType<typeof setTimeout> | null = null;
  #isPaused = false;

  constructor(ms: number) {
    this.restart(ms);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  restart(ms: number): void {
    if (this.#timer) clearTimeout(this.#timer);
    const stepMs = Math.min(ms, STEP_MS);
    this.#timer = setTimeout(() => {
      if (this.#isPaused) this.pausedMs += stepMs;
      const leftMs = this.#isPaused ? ms : ms - stepMs;
      if (leftMs > 0) this.restart(leftMs);
      else this.#controller.abort();
    }, stepMs);
  }

  async pauseFor(ownWait: Promise<void>): Promise<void> {
    this.#isPaused = true;
    await ownWait;
    this.#isPaused = false;
  }

  [Symbol.dispose](): void {
    if (this.#timer) clearTimeout(this.#timer);
    this.#controller.abort();
  }
}

/** Waits for `work`, but no longer than `ms`. The work goes on either way. */
export async function waitAtMost(ms: number, work: Promise<unknown>): Promise<void> {
  using deadline = new Deadline(ms);
  await Promise.race([work, new Promise((timeUp) => deadline.signal.addEventListener("abort", timeUp))]);
}
