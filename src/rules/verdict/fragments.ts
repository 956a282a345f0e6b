import { showsLessThan } from "../page-signs/skim.ts";
import { type Anchors, hasAnchor } from "./anchor-hashes.ts";
import { findNearestAnchor } from "./nearest-anchor.ts";
import type { Finding } from "./reasons.ts";

/** Fragments that a page's script reads, rather than the browser. Each is alive whatever ids the page has. */
const READ_BY_SCRIPT = [
  // App routes and state: #/users/3, #!about, #?tab=2, #inbox/42, #page=4&zoom=50, #{"a":1}, #~
  /^[!?~{[(@]|[/=&]/,
  // Lines in code viewers: #L10, #L10-L20, #L3C5-L4C9, #lines-7:9, #n12
  /^(L\d+(C\d+)?(-L?\d+(C\d+)?)?|lines-\d[\d:,-]*|n\d+)$/,
  // What code hosts load after the page: #readme, #issuecomment-1, #diff-4f2a, #note_5
  /^(readme|.+-ov-file|(issue|issuecomment|event|commitcomment|discussioncomment|pullrequestreview|gistcomment)-\d+)$/,
  /^(diff-[\da-f]{32,}.*|discussion_r\d+|note_\d+)$/,
  // Customary ways to write a link that goes nowhere, and the mark that Facebook's login leaves.
  /^(0|_|#+|_=_)$/,
];

/** An empty place for a script to draw the page in. */
const MOUNT_POINT =
  /<(?:div|main) (?:[^<>]{0,200} )?id=["']?(?:app|root|__next|__nuxt|swagger-ui)["' >][^<]{0,300}<\/(?:div|main)>|<(?:app-root|redoc)[ >]/i;
const SHELL_LENGTH = 100;

/** Whether the ids in a page's markup are those that its reader gets. `head` is the start of the page. */
export function showsItsAnchors(head: string): boolean {
  // Plain text, a download with no type, or a compression that we did not ask for.
  if (!/^\s*<[a-z!?]|<(?:html|head|body|div|p|h\d)[\s>]/i.test(head)) return false;
  return !/<script\b/i.test(head) || !(MOUNT_POINT.test(head) || showsLessThan(head, SHELL_LENGTH));
}

/**
 * Whether a reader who follows `url` would not be taken to its fragment, given the page's anchors: its ids and
 * the names of its `a` elements. It follows https://html.spec.whatwg.org/#the-indicated-part-of-the-document,
 * and doubt goes to "not missing".
 */
export function isFragmentMissing(url: string, isAnchor: (name: string) => boolean): boolean {
  const hashAt = url.indexOf("#");
  if (hashAt < 0) return false;
  // What follows `:~:` is a directive to the browser, such as text to highlight.
  const [fragment = ""] = url.slice(hashAt + 1).split(":~:", 1);
  const decoded = percentDecoded(fragment);
  if (fragment === "" || decoded.toLowerCase() === "top") return false;
  // GitHub and its like prefix the ids in a user's text, and a script makes up for it, in any letter case.
  const names = [fragment, decoded, `user-content-${decoded}`, `user-content-${decoded.toLowerCase()}`];
  if (names.some((name) => isAnchor(name))) return false;
  // Bytes that aren't UTF-8 may name an anchor in the page's own encoding, which Chromium tries too.
  return !decoded.includes("\uFFFD") && !READ_BY_SCRIPT.some((pattern) => pattern.test(decoded));
}

/** Whether a reader lands on each of these fragments, given from its `#` on. */
export function hasFragments(anchors: Anchors, fragments: string[]): boolean {
  return !fragments.some((fragment) => isFragmentMissing(fragment, (name) => hasAnchor(anchors, name)));
}

/** The finding for a fragment that a page does not have, or null. */
export function judgeFragment(fragment: string, anchors: Anchors): Finding | null {
  if (anchors.isPartial || hasFragments(anchors, [fragment])) return null;
  const [missing = ""] = percentDecoded(fragment.slice(1)).split(":~:", 1);
  const nearest = findNearestAnchor(missing, anchors.names.split("\n"), (name) => hasAnchor(anchors, name));
  return {
    reason: "missing-fragment",
    evidence: "The page was read whole, and no element has that id or name.",
    ...(nearest && { nearestFragment: new URL(`about:blank#${nearest}`).hash }),
  };
}

/** Percent-decoding as the URL standard has it: a stray `%` stays, and bytes that aren't UTF-8 become U+FFFD. */
export function percentDecoded(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) =>
    new TextDecoder().decode(Uint8Array.from(escapes.slice(1).split("%"), (hex) => Number.parseInt(hex, 16))),
  );
}
