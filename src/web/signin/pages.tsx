import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { Env } from "../../platform/env.ts";
import { roughly } from "../../rules/wording.ts";
import { SIGN_IN } from "../../teams/sign-in.ts";
import { isSignUpOpen } from "../../teams/sign-up.ts";
import { Layout } from "../layout.tsx";
import { Field, Form, Submit, Told } from "../posts/form.tsx";
import { signupOf } from "../signup.ts";

export const EMAIL_INPUT = { inputmode: "email", autocapitalize: "none", spellcheck: false, required: true } as const;

function Step({ title, children }: { title: string; children: Child }): JSX.Element {
  return (
    <Layout title={title} section="/signin">
      <div class="step">
        <Told />
        <h1>{title}</h1>
        {children}
      </div>
    </Layout>
  );
}

export function AddressPage({ env, email, next }: { env: Env; email?: string; next: string }): JSX.Element {
  const isOpen = isSignUpOpen(env);
  return (
    <Step title={isOpen ? "Sign in or sign up" : "Sign in"}>
      <p class="lead">We mail you a link. There is no password{isOpen && ", and a new account needs no card"}.</p>
      <Form action="/signin" class="card">
        <input type="hidden" name="next" value={next} />
        <Field name="email" label="E-mail address" value={email} {...EMAIL_INPUT} autocomplete="email" autofocus />
        <Submit>Mail me a link</Submit>
      </Form>
      <p class="muted">
        {!isOpen && (
          <>
            Accounts are by invitation here. <a href={signupOf(env).url}>Ask for one</a>.{" "}
          </>
        )}
        See <a href="/privacy">what we keep about you</a>.
      </p>
    </Step>
  );
}

/** The same whether or not a mail was sent. */
export function CodePage({ env, email, next }: { env: Env; email: string; next: string }): JSX.Element {
  return (
    <Step title="Check your mail">
      <p class="lead">
        Open the link in our mail to <strong class="url">{email}</strong>, or type its code here.
      </p>
      <Form action="/signin/code" class="card">
        <input type="hidden" name="email" value={email} />
        <input type="hidden" name="next" value={next} />
        <Field
          name="code"
          label="Code"
          hint={`${SIGN_IN.codeDigits} digits, good for ${roughly(SIGN_IN.lastsMs)}.`}
          inputmode="numeric"
          autocomplete="one-time-code"
          required
          autofocus
        />
        <Submit>Sign in</Submit>
      </Form>
      <h2>No mail?</h2>
      <ul class="muted">
        <li>
          Look in your spam folder, then{" "}
          <a href={`/signin?${new URLSearchParams({ email, next })}`}>check the address and ask again</a>.
        </li>
        <li>An address gets {SIGN_IN.mailsADay} of these a day. The last stays good until midnight UTC.</li>
        <li>
          {isSignUpOpen(env)
            ? "Only so many new accounts are made in a day. If you have none yet, try again tomorrow."
            : "We mail only an address that has an account or an invitation."}
        </li>
      </ul>
    </Step>
  );
}

export function LinkPage({ email, action }: { email: string; action: string }): JSX.Element {
  return (
    <Step title="One more click">
      <Form action={action} class="card">
        <p>
          You are signing in as <strong class="url">{email}</strong>.
        </p>
        <Submit>Sign in</Submit>
      </Form>
    </Step>
  );
}

export function SpentPage(): JSX.Element {
  return (
    <Step title="This link is no longer good">
      <p class="lead">A sign-in link works once, and for {roughly(SIGN_IN.lastsMs)}.</p>
      <a class="button" href="/signin">
        Get a new link
      </a>
    </Step>
  );
}
