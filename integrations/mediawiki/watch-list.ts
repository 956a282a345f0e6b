/** Keeps the wiki's monitor in step with the links on its pages. */

import type { Service } from "./service.ts";
import type { WikiState } from "./state.ts";
import { otherPageWith } from "./wiki/reading.ts";
import type { Session } from "./wiki/session.ts";
import { isArchiveCopy } from "./wikitext/addresses.ts";

export class WatchList {
  readonly #service: Service;
  readonly #session: Session;
  readonly #state: WikiState;

  constructor(service: Service, session: Session, state: WikiState) {
    this.#service = service;
    this.#session = session;
    this.#state = state;
  }

  /** Watches the links that the page has now, and lets go of those that it had, unless another page has them. */
  async update(pageId: number, links: readonly string[]): Promise<void> {
    const state = this.#state;
    // Nothing would be done about a dead copy, and the archive's few requests a minute are needed for rescues.
    const present = new Set(links.filter((url) => !isArchiveCopy(url)));
    const earlier = await state.linksOf(pageId);
    const gone: string[] = [];
    for (const url of earlier.filter((url) => !present.has(url))) {
      const holder = await otherPageWith(this.#session, url, pageId);
      if (holder === undefined) gone.push(url);
      else await state.saveLinks(holder, [...new Set(await state.linksOf(holder)).add(url)]);
    }
    await this.#service.watch("remove", gone);
    await this.#service.watch("add", present);
    if (earlier.join() !== [...present].join()) await state.saveLinks(pageId, [...present]);
  }
}
