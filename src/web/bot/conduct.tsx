import type { JSX } from "hono/jsx/jsx-runtime";
import { FREE } from "../../free-checks/allowance.ts";
import { plural } from "../../rules/formats/report.ts";
import { LIMITS, POLITENESS, PROOF } from "../../rules/limits.ts";
import { COMPARED_BYTES } from "../../rules/repairs.ts";
import { roughly } from "../time.tsx";

const megabytes = (bytes: number): string => `${bytes / 2 ** 20} MB`;

const REQUESTS: [occasion: string, request: string][] = [
  [
    "Somebody links to you",
    "A HEAD request for that address. If it fails in any way, a GET follows, since some servers mishandle HEAD. " +
      `We stop at the headers, or read the first ${LIMITS.errorBodyBytes / 1024} KB of an error page. ` +
      "This is the usual case.",
  ],
  [
    "They ask for a thorough check",
    "One GET, and an HTML page is read: its start, to see whether it is an error page in disguise, or all of it " +
      "when the link names a #section. A download is left at its headers.",
  ],
  [
    "They check a page of yours",
    `One GET, and the page is read for its links, up to ${megabytes(LIMITS.pageBytes)}. Each link is then checked.`,
  ],
  [
    "They want to upgrade a link to https",
    "A GET each for the http address, its https twin and, where needed, your home page. Up to " +
      `${megabytes(COMPARED_BYTES)} of each is read and compared in memory, to be sure that it is the same page.`,
  ],
  [
    "They want to repair a broken link",
    "A check of the new address, if one follows from a pattern that you or the operator have registered. " +
      "Archive copies are looked up at the Wayback Machine, with no request to you.",
  ],
  ["A customer claims your host", "A GET for the home page or /.well-known/doorknock.txt, to look for their token."],
  [
    "You have your own site crawled",
    "A GET for robots.txt, your sitemaps, and each page and stylesheet, which are read for their links.",
  ],
  [
    "You receive our webhooks",
    "A POST with a challenge, to the address that a customer gave. Further POSTs follow only if it answered that.",
  ],
];

export function Requests(): JSX.Element {
  return (
    <>
      <p>It asks for addresses that somebody linked to or listed, and follows their redirects. It never guesses.</p>
      <table>
        <thead>
          <tr>
            <th scope="col">When</th>
            <th scope="col">What you see</th>
          </tr>
        </thead>
        <tbody>
          {REQUESTS.map(([occasion, request]) => (
            <tr>
              <th scope="row">{occasion}</th>
              <td>{request}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p>
        It sends no cookies or passwords, fills in no forms and runs no scripts. Of a page we keep the address, the
        status and a few facts such as its redirects. Where a page is read for its links, we also keep each link’s line
        and label.
      </p>
    </>
  );
}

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
        <code>Retry-After</code> quiets the whole host for as long as you say, up to {roughly(longestQuietMs)}.
      </li>
      <li>
        A passing failure gets one more try, {roughly(retryDelayMs)} later. After{" "}
        {plural(POLITENESS.silentLinks, "link")} in a row with no answer, we drop the others that are waiting.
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
  return <p>A link is requested when somebody checks it, and on a schedule while a customer’s monitor watches it.</p>;
}
