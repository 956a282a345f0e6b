import { setTimeout as sleep } from "node:timers/promises";

let pollers = 0;

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<T>(probe: () => T | Promise<T>, seconds = 100): Promise<NonNullable<Exclude<T, false>>> {
  const start = performance.now();
  for (;;) {
    const askedAt = performance.now();
    const value = await probe();
    if (value) return value as any;
    const now = performance.now();
    if (now - start > seconds * 1000) throw new Error(`Not there after ${seconds} s: ${probe}`);
    // The more tests poll, and the slower the answers, the longer each waits: polling must not crowd out the work.
    await sleep(Math.min(2000, 40 * ++pollers + (now - start) / 50 + 4 * (now - askedAt)));
    pollers--;
  }
}

/** Calls the API as one customer, the operator, or anyone. */
export class Client {
  #depth?: string;
  readonly base: string;
  readonly key?: string;
  readonly id?: string;

  constructor(base: string, key?: string, id?: string) {
    this.base = base;
    this.key = key;
    this.id = id;
  }

  /** A string body is sent as it is. `body` in the reply is parsed if it is JSON. */
  async call(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(this.base + path, {
      method,
      body: typeof body === "string" ? body : JSON.stringify(body),
      redirect: "manual",
      // Local workerd can drop an idle connection just as it is used again.
      headers: {
        connection: "close",
        "content-type": "application/json",
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  async must(method: string, path: string, body?: unknown, headers?: Record<string, string>) {
    const reply = await this.call(method, path, body, headers);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  /** Has this client's checks name a depth, unless they have their own. */
  at(depth: "status" | "content") {
    this.#depth = depth;
    return this;
  }

  async start(request: object): Promise<string> {
    return (await this.must("POST", "/v1/checks", { depth: this.#depth, ...request })).id;
  }

  async links(id: string, query = "") {
    const links: any[] = [];
    for (let next = ""; next !== null; ) {
      const page = await this.must(
        "GET",
        `/v1/checks/${id}/links?limit=500&cursor=${encodeURIComponent(next)}&${query}`,
      );
      links.push(...page.items);
      next = page.next;
    }
    return links;
  }

  ended(id: string, seconds?: number) {
    return until(async () => {
      const check = await this.must("GET", `/v1/checks/${id}`);
      return check.state !== "running" && check;
    }, seconds);
  }

  /** Waits for a check to end. `reasons` maps each URL to its reason, and `link` finds one by its URL. */
  async finish(id: string, seconds?: number) {
    const check = await this.ended(id, seconds);
    const links = await this.links(id);
    const reasons = Object.fromEntries(links.map((link) => [link.url, link.reason]));
    return { ...check, links, reasons, link: (url: string) => links.find((link) => link.url === url) };
  }

  async check(request: object) {
    return this.finish(await this.start(request));
  }

  /** The result of one URL. */
  async checkOne(url: string, terms = {}) {
    return (await this.check({ urls: [url], ...terms })).links[0];
  }
}
