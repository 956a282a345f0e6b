import { DurableObject } from "cloudflare:workers";
import { isOnStarter } from "../src/accounts/plans.ts";
import { type Env, nameOf } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import { transact } from "../src/platform/sql.ts";
import { Dispatcher } from "../src/probe/dispatcher.ts";
import { type CallerObject, Cancelled, type Order, type Report } from "../src/probe/gate.ts";
import type { Task, TaskRunnerObject } from "../src/probe/tasks.ts";
import { runTask } from "../workers/tasks.ts";

/** Runs one task at a time, and stores nothing. */
export class TaskRunner extends DurableObject<Env> implements TaskRunnerObject {
  #dispatcher: Dispatcher | null = null;

  async start(task: Task): Promise<void> {
    if (this.#dispatcher) return;
    const { account, proven } = task;
    this.#dispatcher = new Dispatcher(this.env, { kind: "task", id: nameOf(this.ctx), account, proven }, Date.now());
    this.ctx.waitUntil(this.#run(task, this.#dispatcher));
  }

  async cancel(): Promise<void> {
    await this.#dispatcher?.cancel();
  }

  async takeOrders(hosts: string[]): ReturnType<CallerObject["takeOrders"]> {
    return this.#dispatcher?.takeOrders(hosts) ?? null;
  }

  async report(host: string, report: Report): Promise<Order[] | null> {
    return this.#dispatcher?.report(host, report) ?? null;
  }

  async #run(task: Task, dispatcher: Dispatcher): Promise<void> {
    const logFailure = (error: unknown): void => {
      if (!(error instanceof Cancelled)) logError("task-failed", error, { type: task.type });
    };
    try {
      dispatcher.caller = { ...dispatcher.caller, isStarter: await isOnStarter(this.env.DB, task.account) };
      await runTask(task, { env: this.env, ask: dispatcher.ask });
    } catch (error) {
      logFailure(error);
    }
    this.#dispatcher = null;
    // A task that failed can leave requests open.
    await dispatcher.cancel().catch(logFailure);
    await dispatcher.storeSpending((statements) => transact(this.env.DB, statements)).catch(logFailure);
  }
}
