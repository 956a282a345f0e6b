/** Logins and consent forms: pages that stand between a reader and the one that was linked. */
import { hostOf } from "../address/address.ts";
import type { Finding } from "./reasons.ts";

/** Names in a path, and first labels of a host. */
const LOGIN =
  /^(?:(?:user|member|account|service|wp|auth)?[-_]?(?:log|sign)[-_]?(?:in|on)|authwall|anmelden|connexion|inloggen|iniciar-sesion|special:userlogin)$/;
/** These are also topics of a manual, so they count only with a second sign. */
const MAY_BE_LOGIN = /^(?:sso|saml2?|oauth2?|auth|authorize|authenticate|idp|adfs|accounts|identifier)$/;
const CONSENT = /^(?:consent|collectconsent|guce|cookie-?(?:absent|consent|wall)|privacy-?(?:gate|wall)|captcha)$/;
const MANUAL_FOLDER = /^(?:docs?|guides?|manual|kb|help|reference|commands|cli|blog|posts?|tags?|components|examples)$/;
/** Parameters that say where to go on to. Others, such as `from`, may only say where a reader came from. */
const WAY_BACK = /next|return|redir|continue|goto|dest|back|service|weiter|callback|relaystate/i;

/** The form that a link's redirects ended at, told by its address. `isTemporary` says that one of them was. */
export function findDoorway(link: URL, end: URL, isTemporary: boolean): Finding | null {
  if (isDoorway(link)) return null;
  const names = namesOf(end);
  const isSentBack = waysBack(link, end).some((name) => WAY_BACK.test(name));
  const has = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  const isMeant = isSentBack || (isTemporary && end.search !== "");
  if (has(CONSENT) && (isTemporary || isMeant)) return { reason: "consent" };
  // `/account?next=/orders` asks for something first, in whatever language.
  const isLogin = has(LOGIN) || (has(MAY_BE_LOGIN) && isMeant) || (isSentBack && isTemporary);
  return isLogin ? { reason: "login", evidence: "It redirects to a login." } : null;
}

/** Whether `end` may be a form of this kind. It has more doubts than `findDoorway`, for where a doubt costs little. */
export function isTurnedAside(link: URL, end: URL): boolean {
  return (isDoorway(end) && !isDoorway(link)) || waysBack(link, end).length > 0;
}

export function isDoorway(url: URL): boolean {
  return namesOf(url).some((name) => LOGIN.test(name) || MAY_BE_LOGIN.test(name) || CONSENT.test(name));
}

/** The parts of an address that say what the page is for. */
function namesOf(url: URL): string[] {
  const folders = url.pathname.toLowerCase().split(";", 1)[0]?.split("/").filter(Boolean) ?? [];
  const name = folders.pop()?.replace(/\.\w+$/, "") ?? "";
  const [subdomain = "", ...domain] = hostOf(url).split(".");
  if ([subdomain, ...folders].some((folder) => MANUAL_FOLDER.test(folder))) return [];
  // `/login/index.php` and `/sessions/new`.
  const page =
    name === "index" ? folders.at(-1) : name === "new" && /^sessions?$/.test(folders.at(-1) ?? "") ? "login" : name;
  return [page ?? "", domain.length > 1 ? subdomain : ""];
}

/** The names of parameters such as `?next=/the/link`. */
function waysBack(link: URL, end: URL): string[] {
  if (link.hostname === end.hostname && link.pathname === end.pathname) return [];
  return [...end.searchParams].flatMap(([name, value]) => {
    const back = /^(?:https?:\/)?\//.test(value) ? URL.parse(value, link.href) : null;
    const leadsBack = back?.hostname === link.hostname && back.pathname === link.pathname;
    return leadsBack && link.searchParams.get(name) !== value ? [name] : [];
  });
}
