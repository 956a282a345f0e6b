/** Wikipedia and its sister wikis: https://www.mediawiki.org/wiki/API:Query */
import { z } from "zod";
import { type BatchApi, type Confirmation, decodedPath } from "./batch-api.ts";

const HOST =
  /^(?:(?!(?:www|m)\.)[a-z][a-z-]*\.wik(?:ipedia|tionary|ibooks|inews|iquote|isource|iversity|ivoyage)|(?:commons|meta|species|incubator|foundation|wikitech)\.wikimedia|www\.(?:wikidata|mediawiki|wikifunctions))\.org$/;
/** The API takes no more titles, and its servers no address over 8 KB. */
const A_REQUEST = { titles: 50, characters: 7000 };
const FILE_NAMESPACE = 6;

const Steps = z.array(z.object({ from: z.string(), to: z.string() })).default([]);
const Reply = z.object({
  query: z.object({
    normalized: Steps,
    redirects: Steps,
    pages: z
      .array(
        z.object({
          title: z.string(),
          ns: z.int().optional(),
          pageid: z.int().optional(),
          known: z.boolean().optional(),
        }),
      )
      .default([]),
  }),
});

export const WIKIMEDIA: BatchApi = {
  name: "the wiki's API",

  cover(link) {
    const title = HOST.test(link.hostname) ? titleOf(link) : null;
    if (title === null) return null;
    const { length } = new URLSearchParams({ title }).toString();
    return {
      endpoint: `${link.origin}/w/api.php`,
      share: Math.max(1 / A_REQUEST.titles, length / A_REQUEST.characters),
    };
  },

  ask: (links) => ({
    query: new URLSearchParams({
      action: "query",
      format: "json",
      formatversion: "2",
      // Has the wiki turn us away while its databases lag.
      maxlag: "5",
      redirects: "1",
      titles: links.map(titleOf).join("|"),
    }),
  }),

  read(reply, links) {
    const query = Reply.safeParse(reply).data?.query;
    return query ? links.map((link) => confirm(link, query)) : null;
  },
};

function titleOf(link: URL): string | null {
  // A bar would part the title in two, and a query can ask for an old revision or an action.
  const title = link.search === "" ? /^\/wiki\/(?!special:)([^|#]+)$/i.exec(decodedPath(link) ?? "")?.[1] : null;
  return title ?? null;
}

function confirm(link: URL, { normalized, redirects, pages }: z.infer<typeof Reply>["query"]): Confirmation | null {
  const written = titleOf(link) ?? "";
  const title = normalized.find(({ from }) => from === written)?.to ?? written;
  // A wiki shows a redirect's target under the redirect's own address, so that is no move.
  const shown = redirects.find(({ from }) => from === title)?.to ?? title;
  const page = pages.find((one) => one.title === shown);
  // A file on Commons has a page on every wiki.
  if (!page?.pageid && !(page?.known && page.ns === FILE_NAMESPACE)) return null;
  const key = title.replaceAll(" ", "_");
  return { moves: key === written ? [] : [{ status: 301, to: `${link.origin}/wiki/${encodeTitle(key)}` }] };
}

/** As MediaWiki's `wfUrlencode` does. */
function encodeTitle(key: string): string {
  return encodeURIComponent(key)
    .replaceAll("'", "%27")
    .replace(/%(?:3B|40|24|2C|2F|3A)/g, decodeURIComponent);
}
