import type { Problem, ProblemCode } from "./operations.ts";

/** A request that failed. Its message names the cause, in words for a person. */
export class DoorknockError extends Error {
  override readonly name = "DoorknockError";
  /** Null when no answer came. */
  readonly status: number | null;
  /** The kind of problem, if the API named one. */
  readonly code: ProblemCode | undefined;
  /** All that the API said, with the fields at fault or the limit that was reached. */
  readonly problem: Problem | undefined;

  constructor(message: string, about: { status: number | null; problem?: Problem; cause?: unknown }) {
    super(message, about);
    this.status = about.status;
    this.problem = about.problem;
    this.code = about.problem?.type.split(":").at(-1) as ProblemCode | undefined;
  }
}

/** For any reply but the one that was hoped for. */
export function toError(url: string, { status, headers }: Response, body: unknown): DoorknockError {
  if (isProblem(body)) {
    const { detail, liftsAt } = body;
    const when = liftsAt ? ` Try again at ${liftsAt.slice(0, 16).replace("T", " ")} UTC.` : "";
    return new DoorknockError(detail + when, { status, problem: body });
  }
  const answer = headers.has("location") ? `a redirect to ${headers.get("location")}` : `status ${status}`;
  return new DoorknockError(`${url} answered with ${answer}, and not as Doorknock's API does.`, { status });
}

function isProblem(body: unknown): body is Problem {
  const { type, detail } = Object(body);
  return typeof type === "string" && typeof detail === "string";
}
