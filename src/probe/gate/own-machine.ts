import pLimit from "p-limit";
import type { Env } from "../../platform/env.ts";
import { logError } from "../../platform/log.ts";
import { OUR_FAULT } from "../gate.ts";
import { send } from "../request.ts";
import { mustHoldRequests, STOP_POLL_MS } from "../stop.ts";
import type { Waiter } from "./waiting-list.ts";

/** As many as a browser opens to one server. */
const CONNECTIONS = 6;

/** Makes the requests to a loopback host that the user has named as their own. They are not paced. */
export class OwnMachine {
  readonly #limit = pLimit(CONNECTIONS);

  add(env: Env, network: Fetcher, { request, signal, resolve }: Waiter): void {
    this.#limit(async () => {
      while (!signal.aborted && (await mustHoldRequests(env))) await scheduler.wait(STOP_POLL_MS);
      if (!signal.aborted) resolve(await send(request, env, network));
    }).catch((error: unknown) => {
      logError("request-failed", error);
      resolve(OUR_FAULT);
    });
  }
}
