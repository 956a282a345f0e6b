import type { JSX } from "hono/jsx/jsx-runtime";
import { z } from "zod";
import { requireAccount } from "../../../accounts/accounts.ts";
import { CheckedPage } from "../../../api/check-input.ts";
import { Name, word } from "../../../api/fields.ts";
import { DEFAULT_TERMS } from "../../../checks/check.ts";
import type { Subject } from "../../../checks/start.ts";
import { invalidField } from "../../../contract/problem.ts";
import { createMonitor, findTwin } from "../../../monitors/manage.ts";
import { addRecipient } from "../../../notices/digests/recipients.ts";
import { consentOwnAddress } from "../../../notices/digests/subscribers.ts";
import { mayCrawl, provenScopes } from "../../../proofs/proven.ts";
import { parseAddress } from "../../../rules/address/address.ts";
import { readTypedHost } from "../../../rules/address/typed-host.ts";
import { ADDRESS_INPUT } from "../../field.tsx";
import { Choices, Field, Form, Submit } from "../../posts/form.tsx";
import { done } from "../../posts/submit.ts";
import { REPAIRS, requireReachable } from "../checks/new-check.ts";
import { AppPage } from "../page.tsx";
import { Heading } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { shortAddress, sitePath } from "./site.ts";

export const SiteForm = z.object({ address: CheckedPage, kind: word(["site", "page"]).default("site") });

const KINDS = [
  { value: "page", label: "This page", hint: "Any page, with nothing to set up." },
  { value: "site", label: "Its whole site", hint: "Once you show that the site is yours." },
];

/** Its first page is checked at once. Whoever adds it gets its mail. */
export async function addSite(c: AppContext, { address, kind }: z.output<typeof SiteForm>): Promise<Response> {
  const { env } = c;
  const account = await requireAccount(env.DB, c.var.team.id);
  // A password that was pasted with the address is dropped.
  const target = parseAddress(requireReachable(env, "address", address.target))?.href ?? address.target;
  const subject: Subject = { ...address, kind, target };
  const twin = await findTwin(env, account.id, subject);
  if (twin) return done(c, sitePath({ id: twin }), "You are watching this already.");

  const awaitsProof = kind === "site" && !mayCrawl(env, await provenScopes(env.DB, account.id, Date.now()), target);
  const host = readTypedHost(target);
  if (awaitsProof && "fault" in host) throw invalidField("address", host.fault);
  const id = await createMonitor(env, account, {
    name: shortAddress(target).slice(0, Name.maxLength ?? undefined),
    subject,
    terms: { depth: DEFAULT_TERMS.depth, exclude: [], suggest: REPAIRS },
    schedule: "weekly",
    awaitsProof,
  });
  const { email } = c.var.viewer.user;
  await consentOwnAddress(env.DB, account.id, email, { keepsRefusal: true });
  const { state } = await addRecipient(env, account, id, email);
  return done(
    c,
    sitePath({ id }),
    `We now check this ${kind} every week${state === "confirmed" ? ", and mail you what changes" : ""}.`,
  );
}

export function AddSite({ isFirst }: { isFirst: boolean }): JSX.Element {
  return (
    <Form action="/app/sites" class={isFirst ? "add-site card" : "add-site"}>
      <Field
        name="address"
        label="Address of the site"
        {...ADDRESS_INPUT}
        placeholder="example.org"
        button="Add site"
        autofocus={isFirst}
      />
    </Form>
  );
}

/** Where "Keep watching this page" leads. */
export function showOffer(c: AppContext): Response | Promise<Response> {
  return c.render(
    <AppPage title="Keep watching" section="/app">
      <div class="narrow">
        <Heading title="Keep watching" lead="We check it every week, and mail you when a link breaks." />
        <Form action="/app/sites/new" class="card">
          <Field name="address" label="Address" {...ADDRESS_INPUT} value={c.req.query("page")} />
          <Choices name="kind" legend="What to watch" type="radio" choices={KINDS} chosen={["page"]} />
          <Submit>Start watching</Submit>
        </Form>
      </div>
    </AppPage>,
  );
}
