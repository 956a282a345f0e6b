import { getDomain } from "tldts";
import { hostOf, isAtOrUnder, withoutWww } from "./address.ts";
import type { Finding } from "./reasons.ts";

const LOCALE = /^[a-z]{2}(?:[-_][a-z]{2,4})?$/;
const INDEX_NAME = /^(?:index|default|home|homepage|main|start|welcome)(?:[._-][a-z]{2}(?:[_-][a-z]{2})?)?$/;
/** Addresses that do their job and then send the reader home. */
const ACTION_NAME = /^(?:log|sign)[-_]?(?:in|on|out|off|up)$|^(?:lang|language|locale|english)$/;
/** Parameters that say where a reader came from. Any other may select a page, as in `/?p=12`. */
const IDLE_PARAMETER = /^(?:utm_\w+|ref|referr?er|from|source|src|redirect(?:ed)?|lang|hl|locale|error|404|notfound)$/i;
const NOT_FOUND_NAME =
  /^(?:(?:error|page|file|http|custom)?(?:404|410)?(?:error|page|file)?(?:notfound)?(?:404)?(?:error|page)?)$/;
const ERROR_FOLDER = /^_?(?:errors?|error[-_]?(?:pages?|docs?|documents?)|static|pages?|home|system|site|content)$/;

/** Whether redirects that end in a working page have in truth lost the page. `chain` runs from the link to that end. */
export function findLostRedirect(chain: readonly string[]): Finding | null {
  const urls = chain.map((url) => new URL(url));
  const end = urls.pop();
  const [link] = urls;
  if (!end || !link) return null;
  if (isErrorPage(end) && !wasMovedTo(link, end)) {
    return { reason: "error-page", evidence: "It redirects to the address of an error page." };
  }
  if (isHome(end) && urls.some((url) => isDeepPageOf(url, end))) return { reason: "redirected-to-home" };
  return null;
}

/** Lower-case path segments, the last one without its file ending. */
function namesOf(url: URL): string[] {
  const path = url.pathname.toLowerCase().replace(/;[^/]*/g, "");
  return path
    .replace(/\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi|do)\/?$/, "")
    .split("/")
    .filter(Boolean);
}

function isHomePath(url: URL): boolean {
  const names = namesOf(url);
  if (INDEX_NAME.test(names.at(-1) ?? "")) names.pop();
  return names.length <= 2 && names.every((name) => LOCALE.test(name));
}

function isHome(url: URL): boolean {
  const selectsPage = url.hash.length > 1 || [...url.searchParams.keys()].some((key) => !IDLE_PARAMETER.test(key));
  return isHomePath(url) && !selectsPage;
}

function isDeepPageOf(url: URL, home: URL): boolean {
  const names = namesOf(url);
  if (isHomePath(url) || names.some((name) => ACTION_NAME.test(name))) return false;
  const [from, to] = [withoutWww(hostOf(url)), withoutWww(hostOf(home))];
  if (from === to) return true;
  const domain = getDomain(to, { allowPrivateDomains: true });
  // Within a domain, `/blog` to `blog.` is a section that moved, and `go.example.org/x` a short link.
  return domain !== null && isAtOrUnder(from, domain) && names.length > 1 && names.at(-1) !== to.split(".")[0];
}

function isErrorPage(url: URL): boolean {
  if (url.searchParams.has("aspxerrorpath")) return true;
  const folders = namesOf(url);
  if (folders.at(-1) === "index") folders.pop();
  const name = folders.pop()?.replace(/[-_]/g, "") ?? "";
  if (!/404|410|notfound|^error/.test(name) || !NOT_FOUND_NAME.test(name)) return false;
  // `/issues/404`, `/page/404` and `/api/error` are ordinary pages. `/shop/404.html` is not.
  if (name.includes("notfound") || /\/404\.\w+$/.test(url.pathname)) return !folders.some(isReferenceFolder);
  return folders.every((folder) => LOCALE.test(folder) || (ERROR_FOLDER.test(folder) && folder !== "page"));
}

function isReferenceFolder(folder: string): boolean {
  return /^(?:wiki|api|reference|status|functions|blog|posts?|questions|tags?|issues)$/.test(folder);
}

/** A page that is itself called `404` keeps its name when it moves. */
function wasMovedTo(url: URL, end: URL): boolean {
  return !end.searchParams.has("aspxerrorpath") && namesOf(url).at(-1) === namesOf(end).at(-1);
}
