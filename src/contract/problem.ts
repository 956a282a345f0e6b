/** Every way in which a request can be refused. */
export const PROBLEMS = {
  "invalid-request": { status: 400, title: "The request is not valid" },
  unauthorized: { status: 401, title: "A valid key is needed" },
  forbidden: { status: 403, title: "This is not allowed" },
  "proof-needed": { status: 403, title: "Control of the host must be proven first" },
  "not-found": { status: 404, title: "There is no such thing" },
  "wrong-method": { status: 405, title: "This address does not take that method" },
  conflict: { status: 409, title: "This conflicts with the present state" },
  "idempotency-pending": { status: 409, title: "A request with this idempotency key is still under way" },
  "too-large": { status: 413, title: "The request is too large" },
  "idempotency-mismatch": { status: 422, title: "The idempotency key was used for another request" },
  "proof-not-found": { status: 422, title: "The proof was not found" },
  "over-limit": { status: 429, title: "A limit has been reached" },
  "internal-error": { status: 500, title: "Something failed on our side" },
  unavailable: { status: 503, title: "The service cannot do this now" },
} as const;

export type ProblemCode = keyof typeof PROBLEMS;

export function problemType(code: ProblemCode): string {
  return `urn:doorknock:problem:${code}`;
}

export interface ProblemExtras {
  errors?: { field: string; message: string }[];
  /** Which limit was reached. */
  limit?: string;
  /** When to try again. */
  liftsAt?: number;
}

/** A refusal whose cause the requester can be told. The API sends it as RFC 9457 JSON, and pages show it. */
export class Problem extends Error {
  readonly code: ProblemCode;
  readonly extras: ProblemExtras;

  constructor(code: ProblemCode, detail: string, extras: ProblemExtras = {}) {
    super(detail);
    this.code = code;
    this.extras = extras;
  }
}

export function invalidField(field: string, message: string): Problem {
  return new Problem("invalid-request", `${field}: ${message}`, { errors: [{ field, message }] });
}
