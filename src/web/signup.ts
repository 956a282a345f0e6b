import type { Env } from "../platform/env.ts";
import { isSignUpOpen } from "../teams/sign-up.ts";

/** How to get an account. */
export interface Signup {
  url: string;
  label: string;
  /** Whether people can make one themselves. */
  isOpen: boolean;
}

export function signupOf(env: Env): Signup {
  if (isSignUpOpen(env)) return { url: "/signin", label: "Make a free account", isOpen: true };
  return { url: env.SIGNUP_URL || `mailto:${env.OPERATOR_EMAIL}`, label: "Ask for an account", isOpen: false };
}
