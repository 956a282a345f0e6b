import { Hono } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { ApiEnv } from "../api/router.ts";
import { KEEP_CHECKS_MS } from "../checks/start.ts";
import { KEEP_STATUS_MS } from "../checks/status-records.ts";
import { MONITOR_LIMITS } from "../contract/monitors.ts";
import { REPORTER_KEPT_MS } from "../do-not-crawl/reports.ts";
import { GIVE_UP_AFTER_MS } from "../mail/delivery.ts";
import { KEEP_NOTICES_MS } from "../notices/notices.ts";
import { roughly } from "../rules/wording.ts";
import { INVITATION_LASTS_MS } from "../teams/invitations.ts";
import { SESSION_IDLE_MS } from "../teams/sessions.ts";
import { SIGN_IN } from "../teams/sign-in.ts";
import { Article } from "./article.tsx";
import { MailLink } from "./outside-link.tsx";
import { KEEP_REPLIES_MS } from "./posts/once.ts";

/** What is kept, and for how long. Each span is the constant that the code goes by. */
const KEPT = {
  visitor: {
    "A keyed hash of your network address":
      "Until the next day. It counts free checks, reports and sign-in mails. The address itself is never stored.",
    "A free check’s report": `${roughly(KEEP_CHECKS_MS)}. Anyone who has its address can read it.`,
    "The address and message in a request to stop": `${roughly(REPORTER_KEPT_MS)} after the request is handled. The operator gets them by mail.`,
    "An address that asks to sign in": `Until its link is used or ends: ${roughly(SIGN_IN.lastsMs)}, or for the day’s last mail, just after midnight UTC.`,
  },
  customer: {
    "Your e-mail address, teams and roles":
      "Until you delete your account. The members and owners of your teams see them.",
    "Each session: its browser, system and times": `Until you end it, or ${roughly(SESSION_IDLE_MS)} after its last use.`,
    "An address that you invite to a team": `${roughly(INVITATION_LASTS_MS)}, unless it joins.`,
    "An address that gets digests":
      "While a site names it. One that has unsubscribed is remembered until the team is deleted, so that it is not asked again.",
    "Sites: page addresses, links, labels, results and your notes": `Until you delete the site. Its events and trend go after ${MONITOR_LIMITS.keepDays} days.`,
    "One-off checks": `${roughly(KEEP_CHECKS_MS)}, unless you delete them sooner.`,
    "Webhook messages and notices": `${roughly(KEEP_NOTICES_MS)}.`,
    "The text of a mail": `Until it is sent, and ${roughly(GIVE_UP_AFTER_MS)} at most.`,
    "Our reply to a form": `${roughly(KEEP_REPLIES_MS)}, encrypted, so that a double click does nothing twice.`,
  },
};

const COOKIES = {
  session: "Keeps you signed in.",
  signin: "Holds your address for an hour, while you fetch the code.",
  done: "Carries a message such as “Saved” to the next page.",
  report: "Leads back to your free check’s report, for a day.",
};

export const privacy = new Hono<ApiEnv>().get("/privacy", (c) => {
  const chapters = [
    {
      id: "visitors",
      title: "Without an account",
      body: <Facts heads={["What", "For how long"]} rows={KEPT.visitor} />,
    },
    {
      id: "customers",
      title: "With an account",
      body: <Facts heads={["What", "For how long"]} rows={KEPT.customer} />,
    },
    { id: "cookies", title: "Cookies", body: <Facts heads={["Name", "What for"]} rows={COOKIES} /> },
    { id: "others", title: "Who else learns something", body: <Others /> },
    { id: "control", title: "Taking or deleting your data", body: <Control operator={c.env.OPERATOR_EMAIL} /> },
  ];
  return c.html(
    <Article
      title="What we keep, and for how long"
      eyebrow="Privacy"
      description="What Doorknock keeps about visitors and customers, for how long, and how to delete it."
      chapters={chapters}
    >
      <p class="lead">
        We keep addresses and results, never the content of a page. Our pages have no analytics, no advertising and
        nothing from another site.
      </p>
    </Article>,
  );
});

function Facts({ heads, rows }: { heads: string[]; rows: Record<string, string> }): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          {heads.map((head) => (
            <th scope="col">{head}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Object.entries(rows).map(([name, fact]) => (
          <tr>
            <th scope="row">{name}</th>
            <td>{fact}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Others(): JSX.Element {
  return (
    <ul>
      <li>
        Cloudflare runs the service, stores its data and sends its mail. Our DNS resolver sees the host names that we
        look up.
      </li>
      <li>A site that we check sees the address that we ask for, and our name. It learns nothing of who asked.</li>
      <li>The Internet Archive sees the address of a dead link when we look for a copy of it.</li>
      <li>
        Whether a link works is shared between customers, so that its site is asked less often. Who asked is not, and
        nor is any link with a query string.
      </li>
      <li>Our logs hold ids, host names and counts, and no network address or text of a mail.</li>
    </ul>
  );
}

function Control({ operator }: { operator: string }): JSX.Element {
  return (
    <>
      <p>
        Under <a href="/app/account">Your account</a> you can export everything as one file, and delete the account. A
        team is shut at once, and its data is then deleted in the background.
      </p>
      <p>
        A few things outlast that. Stored results for single links go within {roughly(KEEP_STATUS_MS)}, and the day’s
        counts on the next day. The platform’s backups reach back 30 days.
      </p>
      <p>
        For anything else, write to the operator: <MailLink address={operator} />.
      </p>
    </>
  );
}
