import type { Env } from "../platform/env.ts";

/** Where to ask for an account. */
export function signupUrlOf({ SIGNUP_URL, OPERATOR_EMAIL }: Env): string {
  return SIGNUP_URL || `mailto:${OPERATOR_EMAIL}`;
}
