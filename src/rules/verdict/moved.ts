import { isPermanent } from "./answer.ts";
import { isTurnedAside } from "./doorways.ts";
import { isMeantToMove } from "./meant-to-move.ts";
import { destinationOf, type Result, verdictOf } from "./result.ts";

/** Parameters that hold for one visitor or a short time. */
const FLEETING =
  /^(?:\w*sess(?:ion)?[-_]?(?:id)?|sid|cfid|(?:\w+[-_]|cf)?token|nonce|ticket|sig|(?:x-\w+-)?(?:signature|expires))$/;
const SESSION_IN_PATH = /;\w*sessionid=|\/\([a-z]\(\w+\)\)\//i;

/** The address to link to instead, when every redirect on the way was permanent and the end works. */
export function findMove(url: string, result: Result): string | null {
  const { redirects } = result;
  if (verdictOf(result) !== "ok" || redirects.length === 0) return null;
  if (!redirects.every(isPermanent)) return null;
  const [link, end] = [new URL(url), new URL(destinationOf(url, result))];
  return isFitReplacement(link, end) ? end.href : null;
}

/** Sites also call a redirect permanent when it holds for this visitor alone. */
function isFitReplacement(link: URL, end: URL): boolean {
  if (link.href === end.href || [link, end].some(({ username, password }) => username || password)) return false;
  if (link.protocol === "https:" && end.protocol === "http:") return false;
  if (isMeantToMove(link, end) || isTurnedAside(link, end)) return false;
  if (SESSION_IN_PATH.test(end.pathname) && !SESSION_IN_PATH.test(link.pathname)) return false;
  const added = [...end.searchParams].filter(([name, value]) => link.searchParams.get(name) !== value);
  return !added.some(([name]) => FLEETING.test(name.toLowerCase()));
}
