import { getDomain } from "tldts";
import { hostOf, isAtOrUnder, withoutWww } from "../address/address.ts";
import { isTurnedAside } from "./doorways.ts";
import { isSalePageOf } from "./parking.ts";
import type { Finding } from "./reasons.ts";

const LOCALE = /^[a-z]{2}(?:[-_][a-z]{2,4})?$/;
/** Languages and countries that sites have editions for, without those that more often name a section, as `hr` does. */
const EDITIONS = `ar at au be bg br ca ch cn cs cz da de dk el en es et eu fa fi fr gb he hi hu id ie in it ja jp ko kr lt lv
  mx nb nl no nz pl pt ro ru se sk sl sr sv th tr tw ua uk us vi zh`;
const EDITION = new RegExp(`^(?:${EDITIONS.split(/\s+/).join("|")})(?:[-_](?:[a-z]{2}|han[st]|419))?$`);
const INDEX_NAME = /^(?:index|default|home|homepage)(?:[._-][a-z]{2}(?:[_-][a-z]{2})?)?$/;
/** Other paths that a home page has had. A link to one loses nothing at `/`, but a page may also move to one. */
const FORMER_HOME = new RegExp(
  `^(?:${[
    "(?:index|default)(?:[._-].*|\\d)?|home(?:-?page)?(?:-\\d)?|main(?:[-_]?page)?|front-?page|start|welcome|landing",
    "startseite|accueil|inicio|portada|hem|etusivu|anasayfa|glavnaya|english|deutsch|francais|espanol",
    "m|mobile|amp|www|web|site|public|portal|cms|wordpress|wiki|node|pages?|1",
  ].join("|")})$`,
);
/** Addresses that do their job and then send the reader home. */
const ACTION_NAME =
  /^(?:log|sign)[-_]?(?:in|on|out|off|up)$|^(?:set|switch|change)?[-_]?(?:lang|language|locale|currency)$|^(?:ref|refer|invite)$/;
/** As in `/?p=123` and `/index.php?id=123`. The lowest numbers are often the home page's own. */
const ARTICLE_NUMBER = /(?:[?&](?:p|(?:article|story|news|post)(?:_?id)?)|\.\w+\?(?:[^&]*&)*id)=\d{2,}/i;
/** Parameters that say where a reader came from. Any other may select a page, as in `/?p=12`. */
const IDLE_PARAMETER = /^(?:utm_\w+|ref|referr?er|from|source|src|redirect(?:ed)?|lang|hl|locale|error|404|notfound)$/i;
/** As they are written in a path, without their hyphens. */
const NOT_FOUND_ABROAD =
  /^(?:404)?(?:(?:seite)?nichtgefunden|page(?:introuvable|nontrouvee)|pagina(?:noencontrada|naoencontrada|nontrovata|nietgevonden)|(?:fehler|erreur|errore?|erro|fout|blad)404)$/;
const NOT_FOUND_NAME =
  /^(?:(?:error|page|file|http|custom)?(?:404|410)?(?:error|page|file)?(?:notfound)?(?:404)?(?:error|page)?)$/;
const MANUAL_FOLDER = /^(?:docs?|guides?|manual|kb)$/;
const ERROR_FOLDER = /^_?(?:errors?|error[-_]?(?:pages?|docs?|documents?)|static|pages?|home|system|site|content)$/;

/** Whether redirects that end in a working page have in truth lost the page. `chain` runs from the link to that end. */
export function findLostRedirect(chain: readonly string[]): Finding | null {
  const urls = chain.map((url) => new URL(url));
  const end = urls.pop();
  const [link] = urls;
  if (!end || !link) return null;
  if (isSalePageOf(link, end)) return { reason: "parked", evidence: "It redirects to a page that sells the domain." };
  // A reader, who has cookies, is not sent to `/error?code=cookies_not_supported`.
  if (/cookies?[-_+]?(?:not|disabled|required|absent)|no[-_]?cookie/i.test(end.search)) return null;
  if (isErrorPage(end) && !wasMovedTo(link, end)) {
    return { reason: "error-page", evidence: "It redirects to the address of an error page." };
  }
  // A home page may send its readers on, to a portal or a new domain. That does not bring the page back.
  const isBack = namesOf(end).at(-1) === namesOf(link).at(-1) || isTurnedAside(link, end);
  const isLostAt = (stop: URL, before: URL[]): boolean => isHome(stop) && before.some((url) => isDeepPageOf(url, stop));
  const isLost = isLostAt(end, urls) || (!isBack && urls.some((url, index) => isLostAt(url, urls.slice(0, index))));
  return isLost ? { reason: "redirected-to-home" } : null;
}

/** Lower-case path segments, the last one without its file ending. */
function namesOf(url: URL): string[] {
  const path = url.pathname.toLowerCase().replace(/;[^/]*/g, "");
  return path
    .replace(/\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi|do)\/?$/, "")
    .split("/")
    .filter(Boolean);
}

/** Whether a name is that of a language or a country, as `de` and `en-us` are. */
export function isEdition(name: string): boolean {
  return EDITION.test(name);
}

export function isHomePath(url: URL): boolean {
  const names = namesOf(url);
  if (INDEX_NAME.test(names.at(-1) ?? "")) names.pop();
  return names.length <= 2 && names.every((name) => EDITION.test(name));
}

export function isHome(url: URL): boolean {
  // `/?redirect=/account` is a login that will send the reader back.
  const selectsPage =
    url.hash.length > 1 ||
    [...url.searchParams].some(
      ([key, value]) => !IDLE_PARAMETER.test(key) || (key === "redirect" && value.includes("/")),
    );
  return isHomePath(url) && !selectsPage;
}

export function isDeepPageOf(url: URL, home: URL): boolean {
  const names = namesOf(url);
  const wasHome =
    names.every((name) => LOCALE.test(name) || FORMER_HOME.test(name)) &&
    !ARTICLE_NUMBER.test(url.pathname + url.search);
  if (wasHome || names.some((name) => ACTION_NAME.test(name))) return false;
  // `/departments/it` to `/it`.
  const name = names.at(-1) ?? "";
  if (EDITION.test(name) && name === namesOf(home).at(-1)) return false;
  const [from, to] = [withoutWww(hostOf(url)), withoutWww(hostOf(home))];
  if (from === to) return true;
  const domain = getDomain(to, { allowPrivateDomains: true });
  // Within a domain, `/blog` to `blog.` is a section that moved, and `go.example.org/x` a short link.
  return domain !== null && isAtOrUnder(from, domain) && names.length > 1 && name !== to.split(".")[0];
}

function isErrorPage(url: URL): boolean {
  if (url.searchParams.has("aspxerrorpath") || url.pathname === "/cgi-sys/suspendedpage.cgi") return true;
  const folders = namesOf(url);
  if (folders.at(-1) === "index") folders.pop();
  const name = folders.pop()?.replace(/[-_]/g, "") ?? "";
  if (NOT_FOUND_ABROAD.test(name)) return folders.every((folder) => LOCALE.test(folder));
  if (!/404|410|notfound|^error/.test(name) || !NOT_FOUND_NAME.test(name)) return false;
  // `/issues/404`, `/page/404` and `/api/error` are ordinary pages. `/shop/404.html` is not.
  if (name.includes("notfound") || /\/404\.\w+$/.test(url.pathname)) {
    // A manual has its own 404.html at its top, and pages about errors further down.
    return !folders.some(isReferenceFolder) && !folders.slice(0, -1).some((folder) => MANUAL_FOLDER.test(folder));
  }
  return folders.every((folder) => LOCALE.test(folder) || (ERROR_FOLDER.test(folder) && folder !== "page"));
}

function isReferenceFolder(folder: string): boolean {
  return /^(?:wiki|api|reference|status|functions|blog|posts?|questions|tags?|issues)$/.test(folder);
}

/** A page that is itself called `404` keeps its name when it moves. */
function wasMovedTo(url: URL, end: URL): boolean {
  return !end.searchParams.has("aspxerrorpath") && namesOf(url).at(-1) === namesOf(end).at(-1);
}
