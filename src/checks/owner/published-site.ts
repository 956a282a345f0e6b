import type { Ask, SiteRequest } from "../../probe/gate.ts";
import type { ReaderName, Readings } from "../../probe/readers.ts";
import type { FoundLink } from "../../rules/extraction/found-link.ts";
import { mergeLink } from "../../rules/extraction/link-collector.ts";
import type { Outcome } from "../../rules/verdict/answer.ts";

/**
 * A site on the user's own server, which will be published at another address. Links to that address lead to the
 * server, so that a new page is found and a deleted one is missed.
 */
export class PublishedSite {
  readonly #base: URL;
  readonly #origin: string;
  readonly #startPage: () => string | null;

  /** `startPage` is the address at which the check's target was found, once it has been. */
  constructor(baseUrl: string, target: string, startPage: () => string | null) {
    this.#base = new URL(withSlash(new URL(baseUrl).pathname), baseUrl);
    this.#origin = new URL(target).origin;
    this.#startPage = startPage;
  }

  /** The address on the server, for one within the published site. `page` is where it was found. */
  toLocal(url: string, page: string): string {
    const parsed = URL.parse(url);
    const { host, pathname: folder } = this.#base;
    if (parsed?.host !== host || !withSlash(parsed.pathname).startsWith(folder)) return url;
    const path = this.#servesBasePath(page) ? parsed.pathname : `/${parsed.pathname.slice(folder.length)}`;
    return this.#origin + path + parsed.search + parsed.hash;
  }

  /** Asks as `ask` does, and leads the addresses in the server's replies back to it. */
  wrap(ask: Ask): Ask {
    return (async (request: SiteRequest, since?: number): Promise<Outcome<Readings[ReaderName]>> => {
      const page = URL.parse(request.url);
      if (page?.origin !== this.#origin) return ask(request, since);
      const { pathname, search } = page;
      // Served without its base path, a page's links are right only from where it will stand.
      const readAs = this.#servesBasePath(request.url) ? undefined : this.#base.href + pathname.slice(1) + search;
      const outcome = await ask({ ...request, readAs }, since);
      if (outcome.kind !== "reply") return outcome;
      const toLocal = (url: string): string => this.toLocal(url, request.url);
      const { location, refresh, reading } = outcome;
      return {
        ...outcome,
        location: location && toLocal(location),
        refresh: refresh && toLocal(refresh),
        reading:
          reading &&
          ({
            ...reading,
            ...("links" in reading && { links: moved(reading.links, request.url, toLocal) }),
            ...("pages" in reading && { pages: reading.pages.map(toLocal) }),
            ...("sitemaps" in reading && { sitemaps: reading.sitemaps?.map(toLocal) }),
          } as Readings[ReaderName]),
      };
    }) as Ask;
  }

  /** A generator's own server keeps the base path, and a plain server of the built folder does not. */
  #servesBasePath(page: string): boolean {
    return withSlash(new URL(this.#startPage() ?? page).pathname).startsWith(this.#base.pathname);
  }
}

function withSlash(path: string): string {
  return path.endsWith("/") ? path : `${path}/`;
}

/** An absolute link and a relative one may now be the same. */
function moved(links: FoundLink[], page: string, toLocal: (url: string) => string): FoundLink[] {
  const byUrl = new Map<string, FoundLink>();
  for (const found of links) {
    const url = toLocal(found.url);
    const link = { ...found, url, sources: found.sources.map((source) => ({ ...source, page })) };
    const first = byUrl.get(url);
    if (first) mergeLink(first, link);
    else byUrl.set(url, link);
  }
  return [...byUrl.values()];
}
