/** Keeps a monitor at the service in step with the links on the wiki's pages. */

import { type ApiClient, URLS_A_REQUEST } from "../../src/cli/api-client.ts";
import type { MonitorView } from "../../src/contract/monitors.ts";
import { chunks } from "../../src/platform/chunks.ts";
import { otherPageWith } from "./reading.ts";
import type { Session } from "./session.ts";
import type { WikiState } from "./state.ts";
import { isArchiveCopy } from "./wikitext/mentions.ts";

export class WatchList {
  private constructor(
    private readonly api: ApiClient,
    private readonly session: Session,
    private readonly state: WikiState,
    private readonly monitorId: string,
  ) {}

  /** Finds the wiki's monitor by its name, or makes it. */
  static async open(api: ApiClient, session: Session, state: WikiState): Promise<WatchList> {
    const name = `wiki ${session.settings.name}`;
    for await (const monitor of api.items<MonitorView>("/v1/monitors")) {
      if (monitor.name === name) return new WatchList(api, session, state, monitor.id);
    }
    const { id } = await api.request<MonitorView>("POST", "/v1/monitors", { name, urls: [] });
    return new WatchList(api, session, state, id);
  }

  /** Watches the links that the page has now, and lets go of those that it had, unless another page has them. */
  async update(pageId: number, links: readonly string[]): Promise<void> {
    // Nothing would be done about a dead copy, and the archive's few requests a minute are needed for rescues.
    const present = new Set(links.filter((url) => !isArchiveCopy(url)));
    const earlier = await this.state.linksOf(pageId);
    const gone: string[] = [];
    for (const url of earlier.filter((url) => !present.has(url))) {
      const holder = await otherPageWith(this.session, url, pageId);
      if (holder === undefined) gone.push(url);
      else await this.state.saveLinks(holder, [...new Set(await this.state.linksOf(holder)).add(url)]);
    }
    const path = `/v1/monitors/${this.monitorId}/links`;
    for (const remove of chunks(gone, URLS_A_REQUEST)) await this.api.postRepeatable(path, { remove });
    for (const add of chunks(present, URLS_A_REQUEST)) await this.api.postRepeatable(path, { add });
    if (earlier.join() !== [...present].join()) await this.state.saveLinks(pageId, [...present]);
  }
}
