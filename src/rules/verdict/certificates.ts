import type { Silence } from "./answer.ts";

/** How local workerd words a failed handshake that a browser would fail too. Deployed, these are statuses 525 and 526. */
const TLS_FAULTS: [wording: RegExp, evidence: string][] = [
  [/invalid peer certificate.*expired/i, "Its certificate has expired."],
  [/invalid peer certificate.*not ?valid ?for ?name/i, "Its certificate is for another name."],
  [/invalid peer certificate.*(?:UnknownIssuer|CaUsedAsEndEntity)/, "Its certificate is signed by no known authority."],
  [/invalid peer certificate/, "Its certificate is not valid."],
  [/TLS handshake failed: received corrupt message/, "It does not speak TLS on this port."],
];

/** What an error of `fetch` says about the site's TLS, if anything. */
export function findTlsFault(message: string): Silence | null {
  const [, evidence] = TLS_FAULTS.find(([wording]) => wording.test(message)) ?? [];
  return evidence ? { kind: "silence", reason: "bad-certificate", evidence } : null;
}
