import pLimit from "p-limit";
import type { Env } from "../../platform/env.ts";
import { logError } from "../../platform/log.ts";
import { Share } from "../admission.ts";
import { OUR_FAULT } from "../gate.ts";
import { send } from "../request.ts";
import { mustHoldRequests, STOP_POLL_MS } from "../stop.ts";
import { turnOf, type Waiter } from "./waiting-list.ts";

/** As many as a browser opens to one server. */
const CONNECTIONS = 6;

/** Makes the requests to a loopback host that the user has named as their own. They are not paced. */
export class OwnMachine {
  readonly #limit = pLimit(CONNECTIONS);

  add(env: Env, network: Fetcher, { request, caller, signal, resolve }: Waiter): void {
    this.#limit(async () => {
      while (!signal.aborted && (await mustHoldRequests(env))) await scheduler.wait(STOP_POLL_MS);
      using share = new Share(turnOf(caller));
      await share.admit({ isBegun: true });
      if (!signal.aborted) resolve(await send(request, env, network, share));
    }).catch((error: unknown) => {
      logError("request-failed", error);
      resolve(OUR_FAULT);
    });
  }
}
