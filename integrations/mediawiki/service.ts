/** All that the bot asks of Doorknock's API. */

import { type ApiClient, type CheckTerms, URLS_A_REQUEST } from "../../src/cli/api-client.ts";
import type { LinkView } from "../../src/contract/checks.ts";
import type { LinkHealthView, MonitorView } from "../../src/contract/monitors.ts";
import { chunks } from "../../src/platform/chunks.ts";
import type { WikiSettings } from "./settings.ts";

export type { ApiClient, LinkHealthView, LinkView };

export class Service {
  readonly #api: ApiClient;
  readonly #monitor: MonitorView;
  readonly #depth: WikiSettings["depth"];

  private constructor(api: ApiClient, monitor: MonitorView, depth: WikiSettings["depth"]) {
    this.#api = api;
    this.#monitor = monitor;
    this.#depth = depth;
  }

  /** Finds the wiki's monitor by its name, or makes it. */
  static async open(api: ApiClient, { name: wiki, depth }: WikiSettings): Promise<Service> {
    const name = `wiki ${wiki}`;
    const found = (await api.list<MonitorView>("/v1/monitors")).find((monitor) => monitor.name === name);
    const monitor = found ?? (await api.request<MonitorView>("POST", "/v1/monitors", { name, depth, urls: [] }));
    if (monitor.depth !== depth) await api.request("PATCH", `/v1/monitors/${monitor.id}`, { depth });
    return new Service(api, monitor, depth);
  }

  async watch(change: "add" | "remove", links: Iterable<string>): Promise<void> {
    const path = `/v1/monitors/${this.#monitor.id}/links`;
    for (const urls of chunks(links, URLS_A_REQUEST)) await this.#api.postRepeatable(path, { [change]: urls });
  }

  async healthOf(links: Iterable<string>): Promise<LinkHealthView[]> {
    const all: LinkHealthView[] = [];
    for (const urls of chunks(links, URLS_A_REQUEST)) {
      all.push(...(await this.#api.postRepeatable<{ items: LinkHealthView[] }>("/v1/link-health", { urls })).items);
    }
    return all;
  }

  /** The results by address. */
  async check(
    urls: { url: string; citedAt?: string }[],
    suggest: CheckTerms["suggest"],
  ): Promise<Map<string, LinkView>> {
    if (urls.length === 0) return new Map();
    const started = await this.#api.startCheck({ urls, suggest, depth: this.#depth });
    const { id, state, error, cutShort } = await this.#api.waitForCheck(started);
    // Going on would count the page as done.
    if (state !== "done" || cutShort)
      throw new Error(`Check ${id} is incomplete: ${error ?? cutShort?.message ?? state}`);
    const links = await Array.fromAsync(this.#api.links(id));
    // A large wiki takes a check for each page, and kept ones would soon fill the account's storage.
    await this.#api.request("DELETE", `/v1/checks/${id}`);
    return new Map(links.map((link) => [link.url, link]));
  }
}
