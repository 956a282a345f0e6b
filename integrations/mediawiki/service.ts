/** All that the bot asks of Doorknock's API. */

import { healthOf, URLS_A_REQUEST } from "../../src/cli/link-health.ts";
import type { Doorknock } from "../../src/client/client.ts";
import type { ChecksCreateParams } from "../../src/client/operations.ts";
import type { LinkView } from "../../src/contract/checks.ts";
import type { LinkHealthView, MonitorView } from "../../src/contract/monitors.ts";
import { chunks } from "../../src/platform/chunks.ts";
import type { WikiSettings } from "./settings.ts";

export type { Doorknock, LinkHealthView, LinkView };

export class Service {
  readonly #api: Doorknock;
  readonly #monitor: MonitorView;
  readonly #depth: WikiSettings["depth"];

  private constructor(api: Doorknock, monitor: MonitorView, depth: WikiSettings["depth"]) {
    this.#api = api;
    this.#monitor = monitor;
    this.#depth = depth;
  }

  /** Finds the wiki's monitor by its name, or makes it. */
  static async open(api: Doorknock, { name: wiki, depth }: WikiSettings): Promise<Service> {
    const name = `wiki ${wiki}`;
    const found = (await api.monitors.list().all()).find((monitor) => monitor.name === name);
    const monitor = found ?? (await api.monitors.create({ name, depth, urls: [] }));
    if (monitor.depth !== depth) await api.monitors.update(monitor.id, { depth });
    return new Service(api, monitor, depth);
  }

  async watch(change: "add" | "remove", links: Iterable<string>): Promise<void> {
    for (const urls of chunks(links, URLS_A_REQUEST))
      await this.#api.monitors.editLinks(this.#monitor.id, { [change]: urls });
  }

  healthOf(links: Iterable<string>): Promise<LinkHealthView[]> {
    return healthOf(this.#api, links);
  }

  /** The results by address. */
  async check(
    urls: { url: string; citedAt?: string }[],
    suggest: ChecksCreateParams["suggest"],
  ): Promise<Map<string, LinkView>> {
    if (urls.length === 0) return new Map();
    const { id, state, error, cutShort, links } = await this.#api.check({ urls, suggest, depth: this.#depth });
    // Going on would count the page as done.
    if (state !== "done" || cutShort)
      throw new Error(`Check ${id} is incomplete: ${error ?? cutShort?.message ?? state}`);
    // A large wiki takes a check for each page, and kept ones would soon fill the account's storage.
    await this.#api.checks.delete(id);
    return new Map(links.map((link) => [link.url, link]));
  }
}
