import { and, eq, gt } from "drizzle-orm";
import type { CheckRun } from "../checks/owner/run.ts";
import { refuseExcluded } from "../checks/visit-link.ts";
import type { Obstacle, Repair } from "../contract/repairs.ts";
import { orm } from "../platform/sql.ts";
import type { Ask } from "../probe/gate.ts";
import { READ_BYTES } from "../probe/readers.ts";
import { visit } from "../probe/visit.ts";
import { hostOf, twinOf, withoutFragment } from "../rules/address/address.ts";
import { isInScope } from "../rules/address/scopes.ts";
import { DAY_MS } from "../rules/limits.ts";
import { isOurFault, isSilent } from "../rules/verdict/answer.ts";
import { lacksHttps } from "../rules/verdict/verdict.ts";
import type { OpenLink, Repairer } from "./repairer.ts";
import { hostsWithoutHttps } from "./tables.ts";
import {
  findBodyObstacle,
  findHomeObstacle,
  findTwinObstacle,
  haveSameContent,
  isHomePage,
  type Page,
} from "./twins.ts";

const SPARE_HOST_MS = DAY_MS;

/** Compares the http links of one origin with their https twins. It holds three pages at most, and stores none. */
export class HttpsRepairer implements Repairer {
  readonly #run: CheckRun;
  readonly #homeUrl: URL;
  readonly #reader: keyof typeof READ_BYTES;
  #home: Page | undefined;
  /** Undefined until the record has been read. */
  #https: "works" | "fails" | "untried" | undefined;
  /** Links that differ only in their fragments come one after another. */
  #last: { address: string; obstacle: Obstacle | null } | undefined;

  constructor(run: CheckRun, origin: string, reader: keyof typeof READ_BYTES) {
    this.#run = run;
    this.#reader = reader;
    this.#homeUrl = new URL(twinOf(origin));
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
    if (this.#https === "untried" && lacksHttps(twin) && (await this.#failsThroughout(twin))) {
      this.#https = "fails";
      await this.#spare();
      return null;
    }
    if (twin.outcome.kind !== "refusal" && !isOurFault(twin.outcome)) this.#https = "works";
    return twin;
  }

  /** A certificate is the whole host's, but silence may be one address's own. */
  async #failsThroughout(twin: Page): Promise<boolean> {
    if (!isSilent(twin.outcome)) return true;
    this.#home ??= await this.#read(this.#homeUrl.href);
    return lacksHttps(this.#home);
  }

  #read(url: string): Promise<Page> {
    const { ask, check } = this.#run;
    // Silence over https must not make the gate give up on those who wait for this host over http.
    const askAside: Ask = (request, since) => ask({ ...request, isLastTry: false }, since);
    return visit(askAside, url, { read: this.#reader, isFollowUp: true, atHop: refuseExcluded(check.terms.exclude) });
  }

  /** An owner who has just set up https sees that at once. */
  async #isSpared(): Promise<boolean> {
    const { env, proven } = this.#run;
    if (isInScope(hostOf(this.#homeUrl), proven)) return false;
    const { host, expiresAt } = hostsWithoutHttps;
    const isRemembered = and(eq(host, this.#homeUrl.host), gt(expiresAt, Date.now()));
    return (await this.#run.patiently(async () => orm(env.DB).$count(hostsWithoutHttps, isRemembered))) > 0;
  }

  async #spare(): Promise<void> {
    const expiresAt = Date.now() + SPARE_HOST_MS;
    await orm(this.#run.env.DB)
      .insert(hostsWithoutHttps)
      .values({ host: this.#homeUrl.host, expiresAt })
      .onConflictDoUpdate({ target: hostsWithoutHttps.host, set: { expiresAt } });
  }
}
