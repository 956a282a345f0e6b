import { OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import type { Env } from "../platform/env.ts";
import { LIMITS } from "../rules/limits.ts";
import { invalidInput } from "./problems.ts";

/** Room for an empty row after each entry. */
const HUGE_LIST = 2 * LIMITS.links;
/** No schema has a list further down. */
const LISTS_DEEP = 6;

export type ApiEnv = { Bindings: Env };

/** One resource's routes. Input that a schema refuses becomes a problem that names the field. */
export function createRouter(): OpenAPIHono<ApiEnv> {
  return new OpenAPIHono<ApiEnv>({
    defaultHook: (result) => {
      if (!result.success) throw invalidInput(result.error, result.target === "json" ? "body" : result.target);
    },
  });
}

export const IdParams = z.object({ id: z.string() });

type JsonContent<Schema> = { content: { "application/json": { schema: Schema } } };

/** Many clients write null for a field that they leave out, so the two mean the same. */
export function jsonBody<Schema extends z.ZodType>(
  schema: Schema,
): JsonContent<z.ZodType<z.output<Schema>>> & { required: true } {
  return { required: true, content: { "application/json": { schema: z.preprocess(tidied, schema) } } };
}

function tidied(body: unknown, context: z.RefinementCtx): unknown {
  const path = findHugeList(body, LISTS_DEEP);
  if (path)
    context.addIssue({ code: "custom", path, message: `A list has at most ${LIMITS.links} entries. Split it.` });
  return withoutNulls(body);
}

/** A schema notes each faulty entry before it looks at a list's length, and half a million such notes overflow the stack. */
function findHugeList(value: unknown, depth: number): string[] | null {
  if (typeof value !== "object" || value === null || depth === 0) return null;
  if (Array.isArray(value) && value.length > HUGE_LIST) return [];
  for (const [key, inner] of Object.entries(value)) {
    const path = findHugeList(inner, depth - 1);
    if (path) return [key, ...path];
  }
  return null;
}

function withoutNulls(body: unknown): unknown {
  if (typeof body !== "object" || body === null || Array.isArray(body)) return body;
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
}

export function jsonReply<Schema extends z.ZodType>(
  description: string,
  schema: Schema,
): JsonContent<Schema> & { description: string } {
  return { description, content: { "application/json": { schema } } };
}
