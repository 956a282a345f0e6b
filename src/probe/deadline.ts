/**
 * Aborts a request when its time is up, and on leaving scope, which drops whatever was not read.
 * `AbortSignal.timeout()` cannot be cancelled, and its timer would keep a Durable Object billed.
 */
export class Deadline implements Disposable {
  readonly #controller = new AbortController();
  #timer: ReturnType<typeof setTimeout> | null = null;

  constructor(ms: number) {
    this.restart(ms);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  restart(ms: number): void {
    if (this.#timer) clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#controller.abort(), ms);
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
