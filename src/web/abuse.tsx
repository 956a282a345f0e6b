import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { ReportInput } from "../api/do-not-crawl.ts";
import { toProblem } from "../api/problems.ts";
import type { ApiEnv } from "../api/router.ts";
import { visitorOf } from "../api/visitor.ts";
import type { Problem } from "../contract/problem.ts";
import { isWhollyHeld } from "../do-not-crawl/coverage.ts";
import {
  type FiledReport,
  fileReport,
  findRepeatedReport,
  MESSAGE_LENGTH,
  REPORTER_KEPT_MS,
} from "../do-not-crawl/reports.ts";
import { gateOf } from "../probe/gate.ts";
import { withoutWww } from "../rules/address/address.ts";
import { readTypedHost } from "../rules/address/typed-host.ts";
import { DAY_MS } from "../rules/limits.ts";
import { roughly } from "../rules/wording.ts";
import { ADDRESS_INPUT, Fault, inputFor } from "./field.tsx";
import { faultOf, limitFormSize, parseForm, readForm, statusOf, type Typed } from "./forms.ts";
import { Layout } from "./layout.tsx";
import { MailLink } from "./outside-link.tsx";

export const abuse = new Hono<ApiEnv>()
  .get("/abuse", (c) => c.html(<AbusePage typed={{ host: c.req.query("host") }} operator={c.env.OPERATOR_EMAIL} />))
  .post("/abuse", limitFormSize, async (c) => {
    const typed = await readForm(c, ReportInput);
    const operator = c.env.OPERATOR_EMAIL;
    try {
      const input = parseForm(ReportInput, typed);
      // A reload posts the form again.
      const report =
        (await findRepeatedReport(c.env.DB, input)) ??
        (await fileReport(c.env, { ...input, visitor: await visitorOf(c) }));
      const isUnknown = await gateOf(c.env, report.host)
        .isUnknownToDns()
        .catch(() => false);
      return c.html(<FiledPage report={report} isUnknown={isUnknown} operator={operator} />);
    } catch (error) {
      const problem = toProblem(error);
      return c.html(<AbusePage typed={typed} problem={problem} operator={operator} />, statusOf(problem));
    }
  });

function AbusePage({ typed, problem, operator }: { typed: Typed; problem?: Problem; operator: string }): JSX.Element {
  const [host, email, message] = ["host", "email", "message"].map((name) => faultOf(name, problem));
  const liftsAt = problem?.extras.liftsAt;
  const emailHint = `Used only for our answer, and erased ${REPORTER_KEPT_MS / DAY_MS} days after the report is handled.`;
  return (
    <Layout
      title={problem ? "The report was not filed" : "Stop requests to your site"}
      description="Put your site on Doorknock's do-not-crawl list. It needs no account and takes effect at once."
      section="/bot"
    >
      <div class="narrow">
        <p class="eyebrow">For site owners</p>
        <h1>Stop requests to your site</h1>
        <p class="lead">
          Name a host, and Doorknock stops requesting it and its subdomains at once, for every customer and every free
          check. You need no account and no reason.
        </p>
        {problem && !(host ?? email ?? message) && (
          <p class="notice blocked" role="alert">
            {problem.message} {liftsAt && `The limit lifts in about ${roughly(liftsAt - Date.now())}.`}
          </p>
        )}
        <form class="card" method="post" action="/abuse">
          <Field
            name="host"
            label="Your site"
            hint="Its host name, or any address on it. Leave out www to cover the whole domain."
            fault={host}
          >
            <input {...inputFor("host", host)} {...ADDRESS_INPUT} value={typed.host} placeholder="example.org" />
          </Field>
          <Field name="email" label="Your e-mail address" hint={emailHint} fault={email}>
            <input {...inputFor("email", email)} type="email" autocomplete="email" required value={typed.email} />
          </Field>
          <Field name="message" label="Message (optional)" hint="The operator reads it." fault={message}>
            <textarea {...inputFor("message", message)} rows={4} maxlength={MESSAGE_LENGTH}>
              {typed.message}
            </textarea>
          </Field>
          <button class="button" type="submit">
            Stop the requests
          </button>
        </form>
        <h2>Good to know</h2>
        <p>
          If one of our customers has proven control of the host, or the operator has marked it as important, it waits
          for the operator’s review. The rest is listed at once.
        </p>
        <p>
          People who link to you will see those links as skipped, never as broken. To undo a listing, write to{" "}
          <MailLink address={operator} />. You can also <a href="/bot">read what we request, and why</a>.
        </p>
      </div>
    </Layout>
  );
}

interface FieldProps {
  name: string;
  label: string;
  hint: string;
  fault: string | undefined;
  children: Child;
}

function Field({ name, label, hint, fault, children }: FieldProps): JSX.Element {
  return (
    <div class="field">
      <label for={name}>{label}</label>
      <p id={`${name}-hint`}>{hint}</p>
      <Fault name={name} fault={fault} />
      {children}
    </div>
  );
}

function FiledPage({
  report,
  isUnknown,
  operator,
}: {
  report: FiledReport;
  isUnknown: boolean;
  operator: string;
}): JSX.Element {
  const { state, host, held } = report;
  const listedTitle = isUnknown ? "Is the name spelt right?" : "Requests have stopped";
  const title = state === "listed" ? listedTitle : "Your report waits for review";
  return (
    <Layout title={title} section="/bot">
      <div class="narrow">
        <p class="eyebrow">For site owners</p>
        <h1>{title}</h1>
        {isUnknown && (
          <p class="notice blocked" role="alert">
            DNS knows no site at <strong class="url">{host}</strong>. If that is a typing mistake, requests to your site
            have not stopped: <a href="/abuse">report the right name</a>.
          </p>
        )}
        {state === "listed" ? (
          <p class="notice ok">
            <strong class="url">{host}</strong> and all its subdomains are on the do-not-crawl list, for everyone who
            uses Doorknock.
          </p>
        ) : (
          <div class="notice blocked">
            <p>The operator must decide about the following, which we may go on requesting until then:</p>
            <ul>
              {held.map((scope) => (
                <li class="url">{scope.startsWith(".") ? `${scope.slice(1)} and its subdomains` : scope}</li>
              ))}
            </ul>
            {!isWhollyHeld(report) && (
              <p>
                Whatever else there is at or under <strong class="url">{host}</strong> is listed already.
              </p>
            )}
          </div>
        )}
        <WithoutWww host={host} />
        <p>
          We confirm reports by e-mail, and this one holds whether or not the mail arrives. With questions, or to undo
          it, write to <MailLink address={operator} />.
        </p>
        <a href="/abuse">Report another host</a>
      </div>
    </Layout>
  );
}

/** Whoever pastes an address with www most likely means the whole site. */
function WithoutWww({ host }: { host: string }): JSX.Element | null {
  const bare = withoutWww(host);
  if (bare === host || "fault" in readTypedHost(bare)) return null;
  return (
    <p class="notice">
      This report does not cover <strong class="url">{bare}</strong> without www, nor its other subdomains.{" "}
      <a href={`/abuse?${new URLSearchParams({ host: bare })}`}>Report {bare} too</a>.
    </p>
  );
}
