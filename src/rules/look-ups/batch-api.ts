/** A redirect that a reader of a confirmed link would meet. */
export interface Move {
  status: 301 | 302;
  to: string;
}

/** An API's word that anybody can read the page behind a link. */
export interface Confirmation {
  moves: Move[];
}

/** A site's documented API that answers for many of its addresses at once. Every link that it is given is https. */
export interface BatchApi {
  /** As in "Confirmed by GitHub's API". */
  name: string;
  /** The setting that holds the token without which it does not answer. */
  tokenSetting?: "GITHUB_TOKEN";
  /** Where a link is looked up, and how much of one request it fills, up to 1. Null for a link that is not covered. */
  cover(link: URL): { endpoint: string; share: number } | null;
  /** What is added to the endpoint to ask about covered links. With `json` it is a POST. */
  ask(links: URL[]): { query?: URLSearchParams; json?: object };
  /** For each link in turn. Null in place of them all when the reply is no answer. */
  read(reply: unknown, links: URL[]): (Confirmation | null)[] | null;
  /** Until when the reply's headers ask not to be called, beside any Retry-After. */
  restsUntil?(headers: Headers): number;
}

/** Null where the escapes are not UTF-8, or spell a control character. */
export function decodedPath({ pathname }: URL): string | null {
  try {
    const path = decodeURIComponent(pathname);
    return /\p{Cc}/u.test(path) ? null : path;
  } catch {
    return null;
  }
}
