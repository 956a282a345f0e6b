import { parseHTML } from "linkedom";
import type { ProofMethod } from "../contract/sites.ts";

/** Where each method looks, and whether what is there proves anything. A failure says what was found instead. */

export const TOKEN_PREFIX = "dkproof";
export const DNS_LABEL = "_doorknock";
const NAME = "doorknock-verification";

export const PROOF_PATHS = {
  meta: "/",
  file: "/.well-known/doorknock.txt",
  // This form works with and without pretty permalinks.
  wordpress: "/?rest_route=/doorknock/v1/proof",
} as const;

/** A page's head is long over by here. */
const HEAD_CHARACTERS = 512 * 1024;
/** Any other element, or any text, ends the head in a browser, whatever the tags say. */
const HEAD_ELEMENTS = new Set(["base", "link", "meta", "noscript", "script", "style", "template", "title"]);

/** What there is to copy. */
export function piecesFor(
  host: string,
  token: string,
): Record<"recordName" | "recordValue" | "tag" | "fileUrl", string> {
  return {
    recordName: `${DNS_LABEL}.${host}`,
    recordValue: `${NAME}=${token}`,
    tag: `<meta name="${NAME}" content="${token}">`,
    fileUrl: `https://${host}${PROOF_PATHS.file}`,
  };
}

export function instructionsFor(host: string, token: string): Record<ProofMethod, string> {
  const { recordName, recordValue, tag, fileUrl } = piecesFor(host, token);
  return {
    dns: `Add a TXT record named ${recordName} with the value ${recordValue}. This also covers subdomains.`,
    meta: `Put ${tag} in the <head> of https://${host}/.`,
    file: `Serve ${fileUrl} with ${token} on a line of its own.`,
    wordpress: `Install the Doorknock plugin in the WordPress at https://${host}/ and enter your API key.`,
  };
}

/** Null when one of the TXT records is the proof. */
export function findDnsFailure(records: string[], token: string): string | null {
  // A record arrives as quoted pieces, and some DNS panels store the quotes that were pasted with it.
  const values = records.map((record) =>
    record
      .replace(/"\s+"|["\\]/g, "")
      .trim()
      .replace(`${NAME}=`, ""),
  );
  if (values.includes(token)) return null;
  if (holdsAnyToken(values.join())) return "A TXT record holds another token, not this site's.";
  return records.length === 0
    ? "There is no TXT record. A new one can take some minutes to show."
    : `There are ${records.length} TXT records, and none holds the token.`;
}

/** Null when the body that a method's address answered with is the proof. */
export function findBodyFailure(method: keyof typeof PROOF_PATHS, body: string, token: string): string | null {
  if (tokensIn(method, body).includes(token)) return null;
  if (body.includes(token)) return MISPLACED[method];
  if (holdsAnyToken(body)) return "It holds another token, not this site's.";
  if (method === "meta") return `The page has no ${NAME} meta tag.`;
  return /^\s*</.test(body) ? "It answers with a web page, not with the token." : "It does not hold the token.";
}

const MISPLACED = {
  meta: `The token is in the page, but not in a ${NAME} meta tag in its head.`,
  file: "The token is there, but not on a line of its own.",
  wordpress: "The token is there, but the answer is not the plugin's JSON.",
};

function tokensIn(method: keyof typeof PROOF_PATHS, body: string): string[] {
  switch (method) {
    case "file":
      // Visitors can write a line into many an HTML page.
      return /^\s*</.test(body) ? [] : body.split(/[\r\n]/).map((line) => line.trim());
    case "wordpress":
      return /^\s*\{\s*"token"\s*:\s*"(\w+)"\s*\}\s*$/.exec(body)?.slice(1) ?? [];
    case "meta":
      return metaTokens(body);
  }
}

interface TreeNode {
  nodeType: number;
  localName?: string;
  textContent: string | null;
  childNodes: Iterable<TreeNode>;
  attributes?: Iterable<{ name: string; value: string }>;
}

function metaTokens(html: string): string[] {
  const [ELEMENT, TEXT] = [1, 3];
  const tokens: string[] = [];
  const { document } = parseHTML(html.slice(0, HEAD_CHARACTERS)) as unknown as { document: TreeNode };
  const ahead = [...document.childNodes];
  for (let node = ahead.shift(); node; node = ahead.shift()) {
    if (node.nodeType === TEXT && node.textContent?.trim()) break;
    if (node.nodeType !== ELEMENT) continue;
    const tag = node.localName?.toLowerCase() ?? "";
    if (tag === "html" || tag === "head") ahead.unshift(...node.childNodes);
    else if (!HEAD_ELEMENTS.has(tag)) break;
    // linkedom keeps the case of attribute names.
    const attributes = new Map(
      [...(node.attributes ?? [])].map(({ name, value }) => [name.toLowerCase(), value.trim()]),
    );
    if (tag === "meta" && attributes.get("name")?.toLowerCase() === NAME) tokens.push(attributes.get("content") ?? "");
  }
  return tokens;
}

function holdsAnyToken(text: string): boolean {
  return text.includes(`${TOKEN_PREFIX}_`);
}
