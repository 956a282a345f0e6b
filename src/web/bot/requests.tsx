import type { JSX } from "hono/jsx/jsx-runtime";
import { COMPARED_BYTES } from "../../contract/repairs.ts";
import { CHALLENGE_PARAMETER } from "../../notices/webhooks/challenge.ts";
import { SIGN_BYTES } from "../../probe/readers.ts";
import { PROOF_PATHS } from "../../proofs/tokens.ts";
import { LIMITS, PROOF } from "../../rules/limits.ts";
import { roughly } from "../../rules/wording.ts";
import { Prose } from "../prose.tsx";

const size = (bytes: number): string => (bytes < 2 ** 20 ? `${bytes / 2 ** 10} KB` : `${bytes / 2 ** 20} MB`);

/** Every kind of request that a gate makes. A new kind needs a row here. */
const REQUESTS: [occasion: string, request: string][] = [
  [
    "Somebody links to a page of yours",
    `The usual case: one \`GET\`. We read only as far as we must: at most ${size(SIGN_BYTES)}, to see whether it is an ` +
      `error page in disguise, or up to ${size(LIMITS.pageBytes)} when the link names a #section.`,
  ],
  [
    "They link to an image, a script or a download, or ask for statuses only",
    "A `HEAD` for that address. If it fails in any way, a `GET` follows, since some servers mishandle `HEAD`. We stop " +
      `at the headers, or read the first ${size(LIMITS.errorBodyBytes)} of an error page. A file that turns out to be a page is read as one.`,
  ],
  [
    "Your site is GitHub, a Wikimedia wiki or crates.io",
    "One call to your documented API for up to a hundred linked pages, in place of a request for each. It keeps the " +
      "same pace and your API's limits, and the do-not-crawl list stops it too. A link that the API does not confirm " +
      "is requested as usual. GitHub's API takes a `POST`, with our operator's own token.",
  ],
  [
    "They check a page of yours",
    `One \`GET\`, and up to ${size(LIMITS.pageBytes)} of the page is read for its links. Each link is then checked. ` +
      "If they typed no scheme and https does not answer, we try http.",
  ],
  [
    "They want to upgrade a link to https",
    "A `GET` for the same address over https and, where needed, for the http address and your home page. Up to " +
      `${size(COMPARED_BYTES)} of each is read and compared in memory, to be sure that it is the same page.`,
  ],
  [
    "They want to repair a broken link",
    "A check of the new address, if one follows from a pattern that you or the operator have registered. " +
      "Archive copies are looked up at the Wayback Machine, with no request to you.",
  ],
  [
    "A customer claims your host",
    `A \`GET\` for your home page, \`${PROOF_PATHS.file}\` or \`${PROOF_PATHS.wordpress}\`, over https and then http, ` +
      `to read it for their token. A token that is found is looked for again every ${roughly(PROOF.renewAfterMs)}, ` +
      `and ${roughly(PROOF.retryAfterMs)} after each miss, until the proof lapses.`,
  ],
  [
    "You have your own site crawled",
    "A `GET` for `/robots.txt`, the sitemaps that it names or else `/sitemap.xml`, and each page and stylesheet, " +
      "which are read for their links.",
  ],
  [
    "A customer gives your address for webhooks",
    `A \`GET\` with a token in the parameter \`${CHALLENGE_PARAMETER}\`. Only an address that answers with that token gets ` +
      "notices, each of which is a `POST`.",
  ],
];

export function Requests(): JSX.Element {
  return (
    <>
      <p>
        It asks for addresses that somebody linked to or listed, and follows their redirects. It asks for no others than
        those named here.
      </p>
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
              <td>
                <Prose text={request} />
              </td>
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
