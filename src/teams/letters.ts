/** Anyone can cause these mails by typing an address, so they hold no word of anyone's own, and no name. */

import type { Mail } from "../mail/outbox.ts";
import type { Env } from "../platform/env.ts";
import { roughly } from "../rules/wording.ts";

type Letter = Pick<Mail, "subject" | "text">;

export function signInLetter(env: Env, signIn: { token: string; code: string; lastsMs: number }): Letter {
  return {
    subject: "Sign in to Doorknock",
    text: `Open this link to sign in to Doorknock:
${new URL(`/signin/${signIn.token}`, env.PUBLIC_URL)}

Or type this code on the page where you asked for it:
${signIn.code}

They work once, and for ${roughly(signIn.lastsMs)}. Give them to nobody.
If you did not ask to sign in, do nothing.
`,
  };
}

export function invitationLetter(env: Env, lastsMs: number): Letter {
  return {
    subject: "You are invited to a team at Doorknock",
    text: `Somebody has invited you to their team at Doorknock, which watches websites for dead links.

Sign in with this address to see which team, and to join it:
${new URL("/signin", env.PUBLIC_URL)}

If this means nothing to you, do nothing. The invitation lapses in ${roughly(lastsMs)}.
`,
  };
}

export function ownerLetter(env: Env, email: string): Letter {
  return {
    subject: "Your Doorknock account is ready",
    text: `The operator of Doorknock has made you the owner of an account.

Sign in with this address. You need no password:
${new URL(`/signin?${new URLSearchParams({ email })}`, env.PUBLIC_URL)}
`,
  };
}
