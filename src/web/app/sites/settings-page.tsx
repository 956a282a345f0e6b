import type { JSX } from "hono/jsx/jsx-runtime";
import { SCHEDULES } from "../../../contract/monitors.ts";
import { type Monitor, viewMonitor } from "../../../monitors/monitor.ts";
import { listRecipients, type Recipient } from "../../../notices/digests/recipients.ts";
import { CRAWL } from "../../../rules/limits.ts";
import { Action, Choices, Field, Form, Submit, useRefusalOf } from "../../posts/form.tsx";
import { EMAIL_INPUT } from "../../signin/pages.tsx";
import { Badge, Copyable, Destroy, Item, Panel } from "../parts.tsx";
import type { AppContext } from "../viewer.ts";
import { clientReportUrl } from "./client-report.tsx";
import { SitePage } from "./frame.tsx";
import { PATTERNS_HINT } from "./link-actions.tsx";
import { findSoleClaim } from "./proof-page.tsx";
import { sitePath } from "./site.ts";

const REPAIR_CHOICES = [
  { value: "archive", label: "Archive copies", hint: "From the Wayback Machine." },
  { value: "rewritten", label: "New addresses", hint: "Where a site has told us of its move." },
  { value: "https", label: "https", hint: "For links that still use http." },
];
const CONSENT: Record<Recipient["state"], JSX.Element> = {
  confirmed: <Badge tone="ok">Gets digests</Badge>,
  pending: <Badge tone="blocked">Has yet to agree</Badge>,
  unsubscribed: <Badge tone="skipped">Unsubscribed</Badge>,
};

export async function showSettings(c: AppContext): Promise<Response> {
  const { site } = c.var;
  const [recipients, claim] = await Promise.all([listRecipients(c.env.DB, site.id), findSoleClaim(c)]);
  const { reportUrl, badgeUrl } = viewMonitor(site, c.env.PUBLIC_URL);
  return c.render(
    <SitePage tab="/settings">
      <Panel
        title="Checking"
        about="The schedule is for the site’s own pages. A link to another site is tested once a week."
      >
        <Checking site={site} />
      </Panel>
      <Panel
        title="Digests"
        about="One mail sums up what broke and what was fixed: daily at most, or hourly when the site itself breaks."
      >
        {recipients.length === 0 && <p class="muted">Nobody hears of this site yet.</p>}
        <ul class="items">
          {recipients.map(({ id, email, state }) => (
            <Item
              id={id}
              name={
                <>
                  {email} {CONSENT[state]}
                </>
              }
            >
              <Action to={sitePath(site, `/recipients/${id}/remove`)} about={email}>
                Remove
              </Action>
            </Item>
          ))}
        </ul>
        <Form action={sitePath(site, "/recipients")}>
          <Field
            name="email"
            label="Add an address"
            hint="We ask it once whether it wants them."
            {...EMAIL_INPUT}
            autocomplete="off"
            button="Add"
          />
        </Form>
      </Panel>
      <Panel title="Sharing" about="Anyone who has one of these addresses can read it, with no account.">
        <Copyable label="Client report, under your name" text={clientReportUrl(c.env.PUBLIC_URL, site.reportToken)} />
        <Copyable label="Full report" text={reportUrl} />
        <Copyable label="Badge, with the count alone" text={badgeUrl} />
        <Destroy label="Revoke both reports" to={sitePath(site, "/revoke")}>
          <p>They stop working at once, also in digests that were sent. You get new ones.</p>
        </Destroy>
      </Panel>
      <Panel title="Pause or delete" about="A paused site keeps its history, and gets no requests from us.">
        <div class="actions">
          <Action to={sitePath(site, site.isPaused ? "/resume" : "/pause")}>
            {site.isPaused ? "Resume checking" : "Pause checking"}
          </Action>
          <Destroy label="Delete the site" to={sitePath(site, "/delete")}>
            <p>Its links, history, notes and shared addresses are deleted.</p>
            {claim && (
              <p>
                <label>
                  <input type="checkbox" name="proof" checked /> Also give up the proof for {claim.host}
                </label>
              </p>
            )}
          </Destroy>
        </div>
      </Panel>
    </SitePage>,
  );
}

function Checking({ site }: { site: Monitor }): JSX.Element {
  const { name, kind, schedule, terms } = site;
  const schedules = SCHEDULES.map((value) => ({ value, label: value.replace(/^\w/, (first) => first.toUpperCase()) }));
  const action = sitePath(site, "/settings");
  const shownExclude = useRefusalOf(action)?.typed.shownExclude ?? terms.exclude.join("\n");
  return (
    <Form action={action}>
      <input type="hidden" name="shownExclude" value={String(shownExclude)} />
      <Field name="name" label="Name" value={name} required />
      <Choices name="schedule" legend="Schedule" type="radio" choices={schedules} chosen={[schedule]} />
      <Field
        name="exclude"
        label="Excluded links"
        hint={PATTERNS_HINT}
        value={terms.exclude.join("\n")}
        rows={Math.min(terms.exclude.length + 3, 12)}
        spellcheck={false}
        placeholder="example.org/calendar/*"
      />
      {kind === "site" && (
        <Field
          name="maxPages"
          label="Most pages to crawl"
          type="number"
          min={1}
          max={CRAWL.mostPages}
          value={terms.maxPages ?? CRAWL.defaultPages}
          required
        />
      )}
      <Choices
        name="suggest"
        legend="Replacements to look for"
        type="checkbox"
        choices={REPAIR_CHOICES}
        chosen={terms.suggest}
      />
      <Submit>Save</Submit>
    </Form>
  );
}
