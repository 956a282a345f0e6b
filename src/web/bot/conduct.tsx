import type { JSX } from "hono/jsx/jsx-runtime";
import { DEFAULT_TERMS } from "../../checks/check.ts";
import { SCHEDULE_MS } from "../../contract/monitors.ts";
import { FREE } from "../../free-checks/allowance.ts";
import { POLITENESS, PROOF, SECOND_MS } from "../../rules/limits.ts";
import { HEALTH } from "../../rules/verdict/health.ts";
import { plural, roughly } from "../../rules/wording.ts";

export function Politeness(): JSX.Element {
  const { gapMs, domainRequestsPerSecond, dailyRequestsPerHost, longestQuietMs, retryDelayMs } = POLITENESS;
  return (
    <ul>
      <li>
        <strong>One request at a time to a host, with {roughly(gapMs)} of rest after each answer.</strong> That is for
        all our users together, and redirects and retries count.
      </li>
      <li>All the hosts of one domain together get at most {plural(domainRequestsPerSecond, "request")} a second.</li>
      <li>
        <code>Retry-After</code> quiets the whole host for as long as you say, up to {roughly(longestQuietMs)}. Each 429
        in a row makes us pause for longer, and after {POLITENESS.backoffsMs.length} we drop the links that are waiting.
      </li>
      <li>
        A passing failure gets one more try, {roughly(retryDelayMs)} later. After{" "}
        {plural(POLITENESS.silentLinks, "link")} in a row with no answer, we drop the others that are waiting. A long
        check comes back to such links once, {roughly(POLITENESS.secondTryMs)} later.
      </li>
      <li>
        Without proof of control, an account gets at most {plural(dailyRequestsPerHost, "request")} a day to your host.
        All free checks share one such allowance, and at most {FREE.dailyChecksPerHost} of them a day may start from
        your pages.
      </li>
    </ul>
  );
}

export function Robots(): JSX.Element {
  return (
    <>
      <p>
        <strong>A crawl obeys it.</strong> Only someone who has proven control of your site can have it crawled, and a
        proof lapses after {roughly(PROOF.lastsMs)} unless we find it again. A crawl follows the rules for{" "}
        <code>Doorknock</code>, or else those for <code>*</code>, and slows down for <code>Crawl-delay</code>.
      </p>
      <p>
        <strong>Checking a link or a single page does not read it.</strong> robots.txt is for programs that roam a site.
        These requests go to addresses that a person has named or published, as a reader’s click would, and fetching
        robots.txt first would often double them. To refuse them too, use <a href="#stop">the do-not-crawl list</a>.
      </p>
    </>
  );
}

export function Retests(): JSX.Element {
  const { retestAliveMs, failureGapMs, failuresInARow, retestUnreachableMs } = HEALTH;
  return (
    <>
      <p>
        A link is requested when somebody checks it. A good answer is usually reused for others for{" "}
        {roughly(DEFAULT_TERMS.maxAge * SECOND_MS)}. We come back by ourselves only while a customer’s monitor watches
        the link:
      </p>
      <ul>
        <li>A link that works, or that you turn away, is tested again after {roughly(retestAliveMs)}.</li>
        <li>
          A broken link is tested again after {roughly(failureGapMs)}. After {plural(failuresInARow, "failure")} in a
          row it counts as dead, and the tests stop.
        </li>
        <li>
          A link that gets no answer {failuresInARow} times in a row is tested every {roughly(retestUnreachableMs)}.
        </li>
        <li>A page that is watched for its links is read every {roughly(SCHEDULE_MS.weekly)} at most.</li>
      </ul>
      <p>Only someone who has proven control of your site can have a monitor visit it more often than this.</p>
    </>
  );
}
