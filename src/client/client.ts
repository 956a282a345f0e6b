import { DoorknockError } from "./error.ts";
import { type Check, type ChecksCreateParams, type Link, type Monitor, Operations } from "./operations.ts";
import { pause, type RequestOptions, WAIT_SECONDS } from "./transport.ts";

export interface WaitOptions {
  /** Stops the waiting, which rejects. The check runs on. */
  signal?: AbortSignal;
  /** Cancels the check, which is then returned with the results that it has. */
  cancelWhen?: AbortSignal;
  /** Called about twice a second while the check runs. */
  onProgress?(check: Check): void;
}

export interface FinishedCheck extends Check {
  /** In the order of their URLs. */
  links: Link[];
}

const PROGRESS_SECONDS = 0.5;
/** A service of release 0.1.0 does not wait, and must not be asked without a pause. */
const LEAST_POLL_MS = 200;
const FREE_TURN_POLL_MS = 2000;
const MONITOR_POLL_MS = { first: 100, most: 2000 };
const LINKS_A_PAGE = 500;

/** A client of Doorknock's API. Each operation is a method under its id, such as `monitors.get`. */
export class Doorknock extends Operations {
  /** Starts a check, waits for its end, and reads all of its links. Look at its `state`: it may have failed. */
  async check(params: ChecksCreateParams, options: RequestOptions & WaitOptions = {}): Promise<FinishedCheck> {
    const { id } = await this.startCheck(params, options);
    const check = await this.waitForCheck(id, options);
    return { ...check, links: await this.checks.links(id, { limit: LINKS_A_PAGE }, options).all() };
  }

  /** As `checks.create`, but while the account runs as many checks as it may, this waits for its turn. */
  async startCheck(params: ChecksCreateParams, options: RequestOptions & WaitOptions = {}): Promise<Check> {
    for (;;) {
      try {
        return await this.checks.create(params, options);
      } catch (error) {
        const isBusy = error instanceof DoorknockError && error.problem?.limit === "running-checks";
        if (!isBusy) throw error;
        await pause(FREE_TURN_POLL_MS, eitherOf(options)).catch(() => options.signal?.throwIfAborted());
        if (options.cancelWhen?.aborted) throw error;
      }
    }
  }

  /** Returns the check once it is no longer running, whatever became of it. */
  async waitForCheck(id: string, options: WaitOptions = {}): Promise<Check> {
    const { onProgress, cancelWhen } = options;
    const signal = eitherOf(options);
    try {
      for (;;) {
        const askedAt = Date.now();
        const check = await this.checks.get(id, { wait: onProgress ? PROGRESS_SECONDS : WAIT_SECONDS }, { signal });
        if (check.state !== "running") return check;
        onProgress?.(check);
        await pause(Math.max(0, askedAt + LEAST_POLL_MS - Date.now()), signal);
      }
    } catch (error) {
      if (!cancelWhen?.aborted) throw error;
      return this.checks.cancel(id);
    }
  }

  /** Returns the monitor once it has no run or tests under way. */
  async waitForMonitor(id: string, { signal }: Pick<WaitOptions, "signal"> = {}): Promise<Monitor> {
    for (let pauseMs = MONITOR_POLL_MS.first; ; pauseMs = Math.min(2 * pauseMs, MONITOR_POLL_MS.most)) {
      const monitor = await this.monitors.get(id, { signal });
      if (!monitor.running) return monitor;
      await pause(pauseMs, signal);
    }
  }
}

function eitherOf({ signal, cancelWhen }: WaitOptions): AbortSignal {
  return AbortSignal.any([signal, cancelWhen].filter((one) => one !== undefined));
}
