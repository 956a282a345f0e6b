import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { Timestamp, timestamp } from "../contract/checks.ts";
import { PROBLEMS, Problem, type ProblemCode, problemType } from "../contract/problem.ts";
import { logError } from "../platform/log.ts";
import { SECOND_MS } from "../rules/limits.ts";

const MOST_ERRORS = 20;
const WANTED: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a JSON object",
};

// Zod's own words for the commonest mistakes, such as "received undefined" and "received NaN", speak of JavaScript.
z.config({
  customError: (issue) => {
    if (issue.code === "invalid_value") return `Give one of: ${issue.values.join(", ")}.`;
    if (issue.code !== "invalid_type") return undefined;
    return issue.input === undefined ? "This field is needed." : `Give ${WANTED[issue.expected] ?? issue.expected}.`;
  },
});

export const ProblemView = z
  .object({
    type: z.enum((Object.keys(PROBLEMS) as ProblemCode[]).map(problemType)),
    title: z.string(),
    status: z.int(),
    detail: z.string().describe("The cause, in words for a person."),
    errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
    limit: z.string().optional().describe("Which limit was reached."),
    liftsAt: Timestamp.optional().describe("When that limit lifts."),
  })
  .meta({ id: "Problem" });

/** Anything thrown, as a problem that is safe to show. What was not foreseen is logged. */
export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof HTTPException && error.status < 500) {
    return new Problem(error.status === 403 ? "forbidden" : "invalid-request", error.message || "It was refused.");
  }
  logError("request-failed", error);
  return new Problem("internal-error", "The fault is logged. Try again in a moment.");
}

export function answerWithProblem(error: unknown, c: Context): Response {
  const { code, message, extras } = toProblem(error);
  const { status, title } = PROBLEMS[code];
  const { liftsAt } = extras;
  if (status === 401) c.header("www-authenticate", "Bearer");
  if (liftsAt) c.header("retry-after", String(Math.ceil((liftsAt - Date.now()) / SECOND_MS)));
  const view: z.infer<typeof ProblemView> = {
    type: problemType(code),
    title,
    status,
    detail: message,
    ...extras,
    liftsAt: liftsAt === undefined ? undefined : timestamp(liftsAt),
  };
  return c.json(view, status, { "content-type": "application/problem+json" });
}

export function noSuchRoute(c: Context): Response {
  return answerWithProblem(new Problem("not-found", "The API has no such path. /docs lists them all."), c);
}

export function wrongMethod(c: Context, allowed: string[]): Response {
  c.header("allow", allowed.join(", "));
  return answerWithProblem(new Problem("wrong-method", `Use ${allowed.join(" or ")}, not ${c.req.method}.`), c);
}

/** Names each field that a schema refused. `whole` names the input itself. */
export function invalidInput({ issues }: z.ZodError, whole: string): Problem {
  const errors = issues
    .slice(0, MOST_ERRORS)
    .flatMap(({ path, ...issue }) =>
      issue.code === "unrecognized_keys"
        ? issue.keys
            .slice(0, MOST_ERRORS)
            .map((key) => ({ field: z.core.toDotPath([...path, key]), message: "There is no such field." }))
        : [{ field: z.core.toDotPath(path) || whole, message: issue.message }],
    );
  return invalidFields(errors);
}

export function invalidFields(all: { field: string; message: string }[]): Problem {
  const errors = all.slice(0, MOST_ERRORS);
  const detail = errors.map(({ field, message }) => `${field}: ${message}`).join("; ");
  return new Problem("invalid-request", detail, { errors });
}
