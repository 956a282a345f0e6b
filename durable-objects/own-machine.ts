import pLimit from "p-limit";
import { isHalted } from "../src/checks/halts.ts";
import type { Env } from "../src/platform/env.ts";
import type { Caller, SiteRequest } from "../src/probe/gate.ts";
import { send } from "../src/probe/request.ts";
import type { Outcome } from "../src/rules/verdict/answer.ts";
import { standingOrders } from "./standing-orders.ts";

/** As many as a browser opens to one server. */
const CONNECTIONS = 6;

/** Makes the requests to a loopback host that the user has named as their own. They are not paced. */
export class OwnMachine {
  readonly #limit = pLimit(CONNECTIONS);

  /** Null when the caller's lane is halted. */
  ask(env: Env, network: Fetcher, knock: SiteRequest, caller: Caller): Promise<Outcome | null> {
    return this.#limit(async () => {
      const { halted } = await standingOrders(env);
      return isHalted(halted, caller.lane) ? null : send(knock, env.PUBLIC_URL, network);
    });
  }
}
