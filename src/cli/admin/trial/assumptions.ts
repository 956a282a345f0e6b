/** What the service assumes of Cloudflare, and how a trial puts each to the test. They are tried in this order. */

import type { LinkView } from "../../../contract/checks.ts";
import { POLITENESS } from "../../../rules/limits.ts";
import type { Arrival } from "./trial-site.ts";

export interface Trial {
  site: URL;
  badCertificate?: string;
  /** The text of `/bot`. */
  botPage: string;
  /** Sent to the service as a cookie and as the visitor's address, to see whether it comes out again. */
  marker: string;
  /** Has the deployment check one link afresh. */
  check(url: string): Promise<LinkView>;
  /** With `--listen`: the address of one of the trial site's pages, and the requests that have reached it. */
  own?: { urlOf(name: string): string; log: Arrival[] };
}

export interface Observation {
  result: "holds" | "fails" | "not tried";
  seen: string;
}

interface Assumption {
  claim: string;
  /** Whether nothing after it can be judged when it fails. */
  isBasic?: true;
  observe(trial: Trial): Promise<Observation> | Observation;
}

const SITE_DOWN = ["timeout", "unavailable"];

export const ASSUMPTIONS: Assumption[] = [
  {
    claim: "The queue, the objects and the resolver get a request to the site",
    isBasic: true,
    observe: ({ check, site, own }) => expectReason(check(own?.urlOf("page") ?? site.href), "ok", "redirected"),
  },
  {
    claim: "A name that does not exist is told from a site that is down",
    async observe({ check, site, marker }) {
      const link = await check(`${site.protocol}//${marker}.${site.hostname}/`);
      if (link.status !== null) return { result: "not tried", seen: "every name under the site exists" };
      return expectReason(link, "no-such-host");
    },
  },
  {
    claim: "A bad certificate is named",
    observe: ({ check, badCertificate }) =>
      badCertificate
        ? expectReason(check(badCertificate), "bad-certificate")
        : { result: "not tried", seen: "needs --bad-certificate" },
  },
  atOwnSite("HEAD stays HEAD, and no cache answers for the site", async ({ check }, { urlOf, log }) => {
    await check(urlOf("image.png"));
    await check(urlOf("image.png"));
    const methods = log.filter(({ name }) => name === "image.png").map(({ method }) => method);
    return judged(methods.join() === "HEAD,HEAD", `two checks came as: ${methods.join(", ") || "nothing"}`);
  }),
  atOwnSite("Redirects are left to us", async ({ check }, { urlOf }) =>
    expectReason(check(urlOf("moved")), "redirected"),
  ),
  ...["gzip", "br", "deflate"].map((encoding) =>
    // Only a page that was read whole can be said to lack a fragment.
    atOwnSite(`A page packed with ${encoding} is read`, ({ check }, { urlOf }) =>
      expectReason(check(urlOf(`${encoding}#absent`)), "missing-fragment"),
    ),
  ),
  atOwnSite("A page of 13 MB is read within the limits of memory and CPU", ({ check }, { urlOf }) =>
    expectReason(check(urlOf("large#absent")), "missing-fragment"),
  ),
  atOwnSite("A dropped connection is the site's trouble", ({ check }, { urlOf }) =>
    expectReason(check(urlOf("dropped")), ...SITE_DOWN),
  ),
  atOwnSite("Objects outlast a long wait with no caller, and silence is a timeout", ({ check }, { urlOf }) =>
    expectReason(check(urlOf("silent")), "timeout"),
  ),
  atOwnSite("Requests come a second apart", (_, { log }) => {
    const shortestMs = Math.min(...log.slice(1).map(({ atMs }, index) => atMs - (log[index]?.atMs ?? 0)));
    return judged(shortestMs >= POLITENESS.gapMs, `shortest gap of ${log.length - 1}: ${Math.floor(shortestMs)} ms`);
  }),
  atOwnSite("Nothing of the requester's reaches the site", ({ marker }, { log }) => {
    const headers = log.flatMap((arrival) => Object.entries(arrival.headers));
    const leaks = headers.filter(([name, value]) => name === "authorization" || String(value).includes(marker));
    const names = new Set((leaks.length > 0 ? leaks : headers).map(([name]) => name));
    return judged(leaks.length === 0, [...names].join(", "));
  }),
  ...["User-Agent", "CF-Worker"].map((header) =>
    atOwnSite(`/bot names the ${header} that sites see`, ({ botPage }, { log }) => {
      const values = [...new Set(log.map(({ headers }) => headers[header.toLowerCase()] ?? "absent"))];
      const lines = botPage.split(/[\n<>]/);
      return judged(
        values.every((value) => lines.includes(`${header}: ${value}`)),
        values.join(", "),
      );
    }),
  ),
];

type OwnSite = NonNullable<Trial["own"]>;

function atOwnSite(
  claim: string,
  observe: (trial: Trial, own: OwnSite) => ReturnType<Assumption["observe"]>,
): Assumption {
  return {
    claim,
    observe: (trial) => (trial.own ? observe(trial, trial.own) : { result: "not tried", seen: "needs --listen" }),
  };
}

async function expectReason(checked: LinkView | Promise<LinkView>, ...wanted: string[]): Promise<Observation> {
  const { reason, status, evidence } = await checked;
  const holds = wanted.includes(reason);
  return judged(holds, [reason, status && `HTTP ${status}`, !holds && evidence].filter(Boolean).join(", "));
}

function judged(holds: boolean, seen: string): Observation {
  return { result: holds ? "holds" : "fails", seen };
}
