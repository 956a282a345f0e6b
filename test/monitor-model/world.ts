// A small site and the sites that it links to, which change at random from one run to the next.
import { seeded } from "../support/random.ts";

const OWN_LINKS = ["/", "/a", "/b", "/c", "/d", "/e", "/a#here", "/b#nowhere", "/logo.png"];
const STATUSES = { up: 200, emptied: 200, refused: 403, down: 503, gone: 404, moved: 301 };
const REASONS = { 200: "ok", 403: "forbidden", 404: "not-found", 503: "unavailable" };

export type Trouble = "quota" | "resolver" | "network" | "database" | null;
type Mode = keyof typeof STATUSES;

export class World {
  readonly random: () => number;
  readonly origin: string;
  readonly pages = new Map<string, { mode: Mode; links: string[] }>();
  readonly outside: Map<string, "ok" | "gone" | "silent">;
  hasLogo = true;

  constructor(seed: number, origin: string, outside: string[]) {
    this.random = seeded(seed);
    this.origin = origin;
    this.outside = new Map(outside.map((url) => [url, this.random() < 0.2 ? "gone" : "ok"]));
    for (const path of OWN_LINKS.slice(0, 6)) {
      this.pages.set(path, { mode: "up", links: [0, 1, 2, 3].map(() => this.#anyLink()) });
    }
    this.pages.get("/")?.links.push(`${origin}/a`, `${origin}/b`);
  }

  pick<T>(items: Iterable<T>): T {
    const all = [...items];
    return all[Math.floor(this.random() * all.length)];
  }

  change() {
    const page = this.pick(this.pages.values());
    const kind = this.pick([
      "add",
      "add",
      "remove",
      "remove",
      "outside",
      "outside",
      "mode",
      "mode",
      "mend",
      "mend",
      "logo",
    ]);
    if (kind === "add") page.links.push(this.#anyLink());
    if (kind === "remove") {
      const url = this.pick(page.links);
      page.links = page.links.filter((link) => link !== url);
    }
    if (kind === "outside")
      this.outside.set(this.pick(this.outside.keys()), this.pick(["ok", "gone", "gone", "silent"]));
    if (kind === "mode") page.mode = this.pick(Object.keys(STATUSES) as Mode[]);
    if (kind === "mend")
      for (const path of ["/", this.pick(this.pages.keys())]) (this.pages.get(path) as any).mode = "up";
    if (kind === "logo") this.hasLogo = !this.hasLogo;
  }

  mendPages() {
    for (const page of this.pages.values()) if (page.mode !== "moved") page.mode = "up";
  }

  /** A moved page is at its old path with `-new` after it. */
  respond(path: string): { status: number; location?: string; links?: string[] } {
    if (path === "/logo.png") return { status: this.hasLogo ? 200 : 404 };
    const page = this.pages.get(path.replace(/-new$/, ""));
    if (path.endsWith("-new")) return page?.mode === "moved" ? { status: 200, links: page.links } : { status: 404 };
    if (!page) return { status: 404 };
    if (page.mode === "moved") return { status: 301, location: `${path}-new` };
    return { status: STATUSES[page.mode], links: { up: page.links, emptied: [] }[page.mode] };
  }

  /** What a reader finds who follows the link now. */
  follow(url: string) {
    const outside = this.outside.get(url);
    if (outside) {
      const status = { ok: 200, gone: 404, silent: null }[outside];
      return { reason: status ? REASONS[status] : "unavailable", status, address: url, final: url, links: undefined };
    }
    const { pathname, hash } = new URL(url);
    const { location = pathname } = this.respond(pathname);
    const { status, links } = this.respond(location);
    const reason = status === 200 && hash === "#nowhere" ? "missing-fragment" : REASONS[status];
    return { reason, status, address: this.origin + pathname, final: this.origin + location, links };
  }

  /** The pages that a crawl reads and the links that it comes to, if it has room for so many. Null if it cannot start. */
  crawl(room = Number.POSITIVE_INFINITY) {
    const read = new Map<string, { links: string[]; isWhole: boolean }>();
    const met = new Set<string>();
    const visit = (url: string) => {
      const { final, links } = this.follow(url);
      if (!links || read.has(final)) return;
      for (const link of links) if (met.size < room) met.add(link);
      read.set(final, { links, isWhole: links.every((link) => met.has(link)) });
    };
    visit(`${this.origin}/`);
    for (const url of met) visit(url);
    return read.size > 0 ? { read, met, isCut: read.values().some((page) => !page.isWhole) } : null;
  }

  #anyLink() {
    return this.random() < 0.45 ? this.origin + this.pick(OWN_LINKS) : this.pick(this.outside.keys());
  }
}
