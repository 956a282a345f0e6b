import type { JSX } from "hono/jsx/jsx-runtime";
import { SET_ASIDE } from "../../monitors/rules/refusals.ts";
import { roughly } from "../../rules/wording.ts";
import { MailLink } from "../outside-link.tsx";

export function Blocking(): JSX.Element {
  return (
    <>
      <p>
        You are free to block it. Answer with 403 or a challenge, and we tell our users that the link could not be
        verified, never that it is broken. We do not try to get round a block. Please don’t answer 404 or 410 for a page
        that exists: we would believe you, and people would remove their links.
      </p>
      <p>
        If you turn away {SET_ASIDE.paths} or more watched addresses for {roughly(SET_ASIDE.afterMs)} and answer none,
        we take the hint and stop requesting your host, for all who have not proven control of it. That takes{" "}
        {roughly(SET_ASIDE.afterOneWitnessMs)} when the addresses may only be private corners of your site. One{" "}
        <code>GET</code> every {roughly(SET_ASIDE.trialEveryMs)} then asks whether you have changed your mind.
      </p>
      <p>
        To let it through a firewall, allow requests whose user agent starts with <code>Doorknock/</code>. There are no
        fixed IP addresses to list, so for a stricter rule also require our <code>CF-Worker</code> header. If your site
        is behind Cloudflare, match the field <code>cf.worker.upstream_zone</code> instead of that header.
      </p>
    </>
  );
}

export function Restructuring({ operator }: { operator: string }): JSX.Element {
  return (
    <>
      <p>
        Redirect each old address to its new one, with 301 or 308. Links to you then keep working, and we offer their
        owners the new address. A redirect to your home page or an error page counts as broken, since the reader does
        not get what was promised.
      </p>
      <p>
        If you cannot set up redirects, send the pattern from old addresses to new ones to{" "}
        <MailLink address={operator} />, or register it yourself with an account and proof of control. We suggest a new
        address only after we have seen it work.
      </p>
    </>
  );
}

export function Stopping({ operator }: { operator: string }): JSX.Element {
  return (
    <>
      <p>
        <a href="/abuse">Put your host on the do-not-crawl list</a>. It takes no account, covers your subdomains, and
        stops requests at once, also those that are already waiting. If a customer has proven control of the host, or
        the operator has marked it as important, the operator reviews the report first.
      </p>
      <p>
        For anything else, write to the operator of this service at <MailLink address={operator} />.
      </p>
    </>
  );
}
