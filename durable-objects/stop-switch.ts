import { DurableObject } from "cloudflare:workers";
import type { Env } from "../src/platform/env.ts";
import { isStopped, type StopSwitchObject } from "../src/probe/stop.ts";

/** Repeats the emergency stop to the gates. It reads D1 once when it starts, and is told of each change. */
export class StopSwitch extends DurableObject<Env> implements StopSwitchObject {
  #isOn: boolean | undefined;

  async isOn(): Promise<boolean> {
    const stored = this.#isOn ?? (await isStopped(this.env.DB));
    // A change that arrived during the read is newer.
    this.#isOn ??= stored;
    return this.#isOn;
  }

  async set(isOn: boolean): Promise<void> {
    this.#isOn = isOn;
  }
}
