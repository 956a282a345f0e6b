import { type Context, Hono } from "hono";
import { z } from "zod";
import type { ApiEnv } from "../../api/router.ts";
import { visitorOf } from "../../api/visitor.ts";
import { logError } from "../../platform/log.ts";
import { LIMITS } from "../../rules/limits.ts";
import { resumeSession, startSession } from "../../teams/sessions.ts";
import {
  findSignIn,
  mailSignIn,
  type SignedIn,
  signInByCode,
  signInByLink,
  takeSignInRequest,
} from "../../teams/sign-in.ts";
import { UserAddress } from "../../teams/users.ts";
import { limitFormSize } from "../forms.ts";
import { secret } from "../headers.ts";
import { handleOnce } from "../posts/once.ts";
import { NoFields, param, submit } from "../posts/submit.ts";
import { SESSION_COOKIE, SIGN_IN_COOKIE } from "./cookies.ts";
import { AddressPage, CodePage, LinkPage, SpentPage } from "./pages.tsx";

/** Only a page of the app, so that a sign-in link leads nowhere else. */
const Destination = z
  .string()
  .max(LIMITS.urlLength)
  .regex(/^\/app(?:[/?][!-~]*)?$/)
  .refine((path) => new URL(path, "http://host").pathname.startsWith("/app"))
  .catch("/app");

const AddressForm = z.object({ email: UserAddress, next: Destination });
const CodeForm = z.object({
  email: UserAddress,
  code: z.string().overwrite((code) => code.normalize("NFKC").replace(/\D/g, "")),
});

export const signIn = new Hono<ApiEnv>()
  .basePath("/signin")
  .use(secret, limitFormSize, handleOnce)
  .get("/", async (c) => {
    const cookie = SESSION_COOKIE.read(c);
    const signedIn = cookie ? await resumeSession(c.env.DB, cookie) : null;
    const { email = signedIn?.user.email, next } = c.req.query();
    return signedIn && signedIn.user.email === email ? c.redirect(Destination.parse(next)) : showAddress(c);
  })
  .post(
    "/",
    submit(AddressForm, showAddress, async (c, { email, next }) => {
      await takeSignInRequest(c.env.DB, await visitorOf(c), Date.now());
      // After the reply, whose delay would otherwise tell whether the address has an account.
      const mailing = mailSignIn(c.env, { email, destination: next });
      c.executionCtx.waitUntil(mailing.catch((error: unknown) => logError("sign-in-unsent", error)));
      SIGN_IN_COOKIE.write(c, email);
      return c.redirect(`/signin/code${next === "/app" ? "" : `?${new URLSearchParams({ next })}`}`, 303);
    }),
  )
  .get("/code", showCode)
  .post(
    "/code",
    submit(CodeForm, showCode, async (c, { email, code }) => enter(c, await signInByCode(c.env, email, code))),
  )
  .get("/:token", showLink)
  .post(
    "/:token",
    submit(NoFields, showLink, async (c) => {
      const signedIn = await signInByLink(c.env, param(c, "token"));
      return signedIn ? enter(c, signedIn) : showLink(c);
    }),
  );

function destinationOf(c: Context): string {
  return Destination.parse(c.var.refusal?.typed.next ?? c.req.query("next"));
}

function showAddress(c: Context<ApiEnv>): Response | Promise<Response> {
  return c.render(<AddressPage env={c.env} email={c.req.query("email")} next={destinationOf(c)} />);
}

function showCode(c: Context<ApiEnv>): Response | Promise<Response> {
  const { data: email } = UserAddress.safeParse(c.var.refusal?.typed.email ?? SIGN_IN_COOKIE.read(c));
  return email ? c.render(<CodePage env={c.env} email={email} next={destinationOf(c)} />) : c.redirect("/signin", 303);
}

async function showLink(c: Context<ApiEnv>): Promise<Response> {
  const request = await findSignIn(c.env.DB, param(c, "token"));
  if (request) return c.render(<LinkPage email={request.email} action={c.req.path} />);
  if (!c.var.refusal) c.status(410);
  return c.render(<SpentPage />);
}

async function enter(c: Context<ApiEnv>, { user, destination }: SignedIn): Promise<Response> {
  SESSION_COOKIE.write(c, await startSession(c.env.DB, user.id, c.req.header("user-agent")));
  SIGN_IN_COOKIE.clear(c);
  return c.redirect(destination, 303);
}
