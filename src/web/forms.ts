import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { z } from "zod";
import { invalidInput } from "../api/problems.ts";
import { PROBLEMS, Problem } from "../contract/problem.ts";
import { figure } from "../rules/wording.ts";

const FORM_BYTES = 128 * 1024;

/** What was typed, by field, so that a refused form comes back filled in. */
export type Typed = Record<string, string | undefined>;

export function limitFormTo(bytes: number): MiddlewareHandler {
  return bodyLimit({
    maxSize: bytes,
    onError: () => {
      throw new Problem("too-large", `A form can hold ${figure(bytes / 1024)} KB at most.`);
    },
  });
}

export const limitFormSize = limitFormTo(FORM_BYTES);

/** The text of the fields that `schema` names. A body that is no form has none. */
export async function readForm(c: Context, schema: z.ZodObject): Promise<Typed> {
  const form = await c.req.formData().catch(() => new FormData());
  return Object.fromEntries([...form].filter(isText).filter(([name]) => Object.hasOwn(schema.shape, name)));
}

function isText(field: [string, unknown]): field is [string, string] {
  return typeof field[1] === "string";
}

export function parseForm<Schema extends z.ZodObject>(schema: Schema, typed: Typed): z.output<Schema> {
  const { data, error } = schema.safeParse(typed);
  if (error) throw invalidInput(error, "form");
  return data;
}

export function faultOf(field: string, problem: Problem | undefined): string | undefined {
  return problem?.extras.errors?.find((error) => error.field === field)?.message;
}

export function statusOf({ code }: Problem): (typeof PROBLEMS)[Problem["code"]]["status"] {
  return PROBLEMS[code].status;
}
