/** Handling a posted form: it is done and the next page says so, or its page comes back filled in, with the cause. */

import type { Context } from "hono";
import { z } from "zod";
import { invalidInput, toProblem } from "../../api/problems.ts";
import type { Problem } from "../../contract/problem.ts";
import { MINUTE_MS } from "../../rules/limits.ts";
import { Cookie } from "../cookies.ts";
import { statusOf } from "../forms.ts";

export interface Refusal {
  problem: Problem;
  typed: Record<string, unknown>;
}

declare module "hono" {
  interface ContextVariableMap {
    refusal?: Refusal;
  }
}

/** Carries what was done over the redirect. */
const DONE_COOKIE = new Cookie("done", MINUTE_MS);
const DONE_LENGTH = 300;

export const NoFields = z.object({});

/** A field that a form sends once for each ticked box, and so perhaps not at all. */
export function ticked<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => [value ?? []].flat(), z.array(item));
}

/** `showAgain` is the page that holds the form. */
export function submit<C extends Context, Schema extends z.ZodType>(
  schema: Schema,
  showAgain: (c: C) => Response | Promise<Response>,
  handle: (c: C, input: z.output<Schema>) => Promise<Response>,
): (c: C) => Promise<Response> {
  return async (c) => {
    const typed = await c.req.parseBody({ all: true }).catch(() => ({}));
    try {
      const { data, error } = schema.safeParse(typed);
      if (error) throw invalidInput(error, "form");
      return await handle(c, data);
    } catch (error) {
      const problem = toProblem(error);
      c.set("refusal", { problem, typed });
      c.status(statusOf(problem));
      return showAgain(c);
    }
  };
}

/** Goes on to `path`, which then shows `message` once. */
export function done(c: Context, path: string, message: string): Response {
  DONE_COOKIE.write(c, message.slice(0, DONE_LENGTH).toWellFormed());
  return c.redirect(path, 303);
}

/** Whether the script asks, to keep a page up to date, and not the user. */
export function isRefresh(c: Context): boolean {
  return c.req.header("x-refresh") !== undefined;
}

/** A page that only refreshes itself leaves the message to the one that the user is waiting for. */
export function takeDone(c: Context): string | undefined {
  const message = isRefresh(c) ? undefined : DONE_COOKIE.read(c);
  if (message !== undefined) DONE_COOKIE.clear(c);
  return message;
}

/** A parameter that the route's own path names. */
export function param(c: Context, name: string): string {
  return c.req.param(name) ?? "";
}
