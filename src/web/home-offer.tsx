import type { JSX } from "hono/jsx/jsx-runtime";
import type { Plan } from "../accounts/plans.ts";
import { plural } from "../rules/wording.ts";
import type { Signup } from "./signup.ts";

const BENEFITS = {
  "All your sites, worst first":
    "Type an address. We check its first page at once, and the whole site once you show that it is yours.",
  "What to fix, and where":
    "Each problem has its cause, every page that it stands on, and a replacement to copy where we find one.",
  "Mail that means something": "Hear when a link has died, and not each time that a site has a bad afternoon.",
  "Reports under your name":
    "Print or share a report for each client, with what you fixed. Or let them in as guests, to their own site alone.",
  "Your whole team": "Colleagues recheck, dismiss with a note and exclude, one link or many at once.",
  "An API for all of it": "Keys, signed webhooks, a command for CI, and a WordPress plugin.",
};

/** What an account gives. */
export function Offer({ signup, starter }: { signup: Signup; starter: Plan | null }): JSX.Element {
  return (
    <section class="offer">
      <h2>With an account, we keep watch</h2>
      <ul>
        {Object.entries(BENEFITS).map(([title, text]) => (
          <li>
            <h3>{title}</h3>
            {text}
          </li>
        ))}
      </ul>
      <p class="ways">
        <a class="button" href={signup.url}>
          {signup.label}
        </a>
        {starter && (
          <span class="muted">
            {plural(starter.monitors, "site")} and {plural(starter.dailyLinks, "link")} a day. No password, no card.
          </span>
        )}
        <a href="/docs">Read the API reference</a>
      </p>
    </section>
  );
}
