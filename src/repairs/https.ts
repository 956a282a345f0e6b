import { refuseExcluded } from "../checks/link-errand.ts";
import type { Obstacle, Repair } from "../contract/repairs.ts";
import type { Ask } from "../probe/gate.ts";
import { READ_BYTES } from "../probe/readers.ts";
import { visit } from "../probe/visit.ts";
import { hostOf, withoutFragment } from "../rules/address/address.ts";
import { isInScope } from "../rules/address/scopes.ts";
import { DAY_MS } from "../rules/limits.ts";
import type { OpenLink, RepairContext, Repairer } from "./repairer.ts";
import {
  findBodyObstacle,
  findHomeObstacle,
  findTwinObstacle,
  haveSameContent,
  isHomePage,
  lacksHttps,
  type Page,
  twinOf,
} from "./twins.ts";

const SPARE_HOST_MS = DAY_MS;

/** Compares the http links of one origin with their https twins. It holds three pages at most, and stores none. */
export class HttpsRepairer implements Repairer {
  readonly #context: RepairContext;
  readonly #homeUrl: URL;
  readonly #reader: keyof typeof READ_BYTES;
  #home: Page | undefined;
  /** Undefined until the record has been read. */
  #https: "works" | "fails" | "untried" | undefined;
  /** Links that differ only in their fragments come one after another. */
  #last: { address: string; obstacle: Obstacle | null } | undefined;

  constructor(context: RepairContext) {
    this.#context = context;
    this.#reader = context.errand.reader ?? "bytes";
    this.#homeUrl = new URL(twinOf(context.errand.url));
  }

  async repair({ url, result }: OpenLink): Promise<Repair> {
    const address = withoutFragment(url);
    if (this.#last?.address !== address) {
      this.#last = { address, obstacle: await this.#findObstacle(address, result.finalUrl) };
    }
    const { obstacle } = this.#last;
    return obstacle === null ? { url: twinOf(url) } : { obstacle };
  }

  /** `knownEnd` is where the link's redirects led when it was checked. */
  async #findObstacle(address: string, knownEnd: string | undefined): Promise<Obstacle | null> {
    const mostBytes = READ_BYTES[this.#reader];
    const twin = await this.#readTwin(twinOf(address));
    if (twin === null) return "no-https";
    const twinObstacle = findTwinObstacle(twin);
    if (twinObstacle !== null || twin.finalUrl === knownEnd) return twinObstacle;
    const bodyObstacle = findBodyObstacle(twin, "twin-fails", mostBytes);
    if (bodyObstacle !== null) return bodyObstacle;

    const link = await this.#read(address);
    const linkObstacle = findBodyObstacle(link, "link-fails", mostBytes);
    if (linkObstacle !== null || link.finalUrl === twin.finalUrl) return linkObstacle;
    if (!haveSameContent(link, twin)) return "other-page";
    if (isHomePage(address)) return null;
    this.#home ??= await this.#read(this.#homeUrl.href);
    return findHomeObstacle(twin, this.#home, mostBytes);
  }

  /** Null when the host is found, or remembered, to have no https. */
  async #readTwin(url: string): Promise<Page | null> {
    this.#https ??= (await this.#isSpared()) ? "fails" : "untried";
    if (this.#https === "fails") return null;
    const twin = await this.#read(url);
    if (url === this.#homeUrl.href) this.#home = twin;
    if (this.#https === "untried" && lacksHttps(twin)) {
      this.#https = "fails";
      await this.#spare();
      return null;
    }
    if (twin.outcome.kind === "reply" || twin.redirects.length > 0) this.#https = "works";
    return twin;
  }

  #read(url: string): Promise<Page> {
    const { ask, check } = this.#context;
    // Silence over https must not make the gate give up on those who wait for this host over http.
    const askAside: Ask = (knock, since) => ask({ ...knock, isLastTry: false }, since);
    return visit(askAside, url, { read: this.#reader, isFollowUp: true, atHop: refuseExcluded(check.terms.exclude) });
  }

  /** An owner who has just set up https sees that at once. */
  async #isSpared(): Promise<boolean> {
    const { env, errand } = this.#context;
    if (isInScope(hostOf(this.#homeUrl), errand.caller.proven)) return false;
    const query = env.DB.prepare("SELECT 1 FROM hosts_without_https WHERE host = ? AND expires_at > ?");
    return (await query.bind(this.#homeUrl.host, Date.now()).first()) !== null;
  }

  async #spare(): Promise<void> {
    await this.#context.env.DB.prepare("INSERT OR REPLACE INTO hosts_without_https (host, expires_at) VALUES (?, ?)")
      .bind(this.#homeUrl.host, Date.now() + SPARE_HOST_MS)
      .run();
  }
}
