// Work that needs requests and belongs to no check: finding a proof, posting a webhook.

import { chunks } from "../platform/chunks.ts";
import { type Env, objectNamed } from "../platform/env.ts";
import { enqueue, MESSAGE_LIMIT } from "../platform/queue.ts";
import type { Ask, Caller, CallerObject } from "./gate.ts";

/** The input of each type of task. A folder adds its own types, and workers/tasks.ts must then name their runners. */
// biome-ignore lint/suspicious/noEmptyInterface: other modules add to it
export interface Tasks {}

/** A task is not stored. Whoever starts one keeps the record of what is still to do, and starts it again. */
export interface Task<Type extends keyof Tasks = keyof Tasks> extends Pick<Caller, "account" | "proven"> {
  type: Type;
  /** One task of a type and key runs at a time, so starting it again meanwhile is harmless. */
  key: string;
  input: Tasks[Type];
}

export interface TaskContext {
  env: Env;
  ask: Ask;
}

export interface TaskRunnerObject extends CallerObject {
  start(task: Task): Promise<void>;
  cancel(): Promise<void>;
}

declare module "../platform/queue.ts" {
  interface Messages {
    tasks: Task[];
  }
}

/** By way of the queue, so that no request starts within a visitor's own. */
export async function startTasks<Type extends keyof Tasks>(env: Env, tasks: Task<Type>[]): Promise<void> {
  await enqueue(env, "tasks", [...chunks(tasks, MESSAGE_LIMIT)]);
}

export async function handOverTasks(env: Env, tasks: Task[]): Promise<void> {
  await Promise.all(tasks.map((task) => runnerOf(env, task).start(task)));
}

export async function cancelTask(env: Env, task: Pick<Task, "type" | "key">): Promise<void> {
  await runnerOf(env, task).cancel();
}

function runnerOf(env: Env, { type, key }: Pick<Task, "type" | "key">): TaskRunnerObject {
  return objectNamed(env.TASKS, `${type} ${key}`, env.LOCATION_HINT);
}
