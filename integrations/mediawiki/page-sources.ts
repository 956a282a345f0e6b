/** Turns what the user named into the pages of a run. */

import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { chunks } from "../../src/platform/chunks.ts";
import { readDump } from "./dump.ts";
import { PageSet } from "./page-set.ts";
import type { Plan, WikiState } from "./state.ts";
import { A_QUERY, type PageInfo, pageInfo, pagesInListing } from "./wiki/reading.ts";
import type { Session } from "./wiki/session.ts";

export async function sourceOf(typedTitles: string[], dump: string | undefined): Promise<Plan["source"]> {
  if (dump !== undefined) {
    if (typedTitles.length > 0) throw new Error("Give titles or --dump, not both.");
    const { size } = await stat(dump).catch((cause) => {
      throw new Error(`Can't read the dump: ${cause.message}`, { cause });
    });
    return { dump: resolve(dump), bytes: size };
  }
  if (typedTitles.length === 0) return "listing";
  // An empty title, as from an unset variable, must not start a run over the whole wiki.
  const titles = [...new Set(typedTitles.map((title) => title.trim()))].filter(Boolean).sort();
  if (titles.length === 0) throw new Error("The title is empty.");
  return { titles };
}

export function describeSource(source: Plan["source"]): string {
  if (source === "listing") return "the external-link listing";
  if ("dump" in source) return source.dump;
  return source.titles.length > 3 ? `${source.titles.length} titles` : source.titles.join(", ");
}

export async function pagesOf(session: Session, state: WikiState, source: Plan["source"]): Promise<PageSet> {
  if (source !== "listing" && "titles" in source) return titledPages(session, source.titles);
  const pages = new PageSet();
  if (source === "listing") for await (const id of pagesInListing(session)) pages.add(id);
  else await readDump(source.dump, (id) => pages.add(id));
  // A page that was deleted, or lost its last link, is in neither source, and its links are still watched.
  for await (const id of state.pagesWithLinks()) pages.add(id);
  return pages;
}

/** Why the bot has no business with the page, if it has none. */
export function whyPassedOver({ settings }: Session, page: PageInfo | undefined): string | undefined {
  if (!page?.pageid || page.missing) return "there is no such page";
  if (!settings.namespaces.includes(page.ns ?? -1))
    return `namespace ${page.ns} is not among the wiki's namespaces setting`;
  return page.contentmodel === "wikitext" ? undefined : "it is not wikitext";
}

async function titledPages(session: Session, titles: string[]): Promise<PageSet> {
  const pages = new PageSet();
  for (const batch of chunks(titles, A_QUERY)) {
    for (const page of await pageInfo(session, { titles: batch })) {
      const reason = whyPassedOver(session, page);
      if (reason) session.say(`${page.title}: passed over, ${reason}.`);
      else if (page.pageid) pages.add(page.pageid);
    }
  }
  if (pages.size === 0) throw new Error("None of the titles names a page that the bot may work on.");
  return pages;
}
