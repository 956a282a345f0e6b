// A simulated web on one loopback port, DNS included. The service sends it every request in proxy style,
// and it logs them as each site's owner would see them.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Reply {
  status?: number;
  headers?: Record<string, string | string[]>;
  body?: string | Uint8Array;
  delayMs?: number;
  /** Closes the connection, never answers, or breaks off after the body's first half. */
  fault?: "drop" | "hang" | "break";
  /** After the body, sends this again and again. */
  endless?: { chunk: string | Uint8Array; everyMs: number };
}

export interface Visit {
  at: number;
  method: string;
  url: string;
  host: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export type Route = Reply | ((visit: Visit) => Route | Promise<Route>);
/** By path and query, or `*` for any other. */
export type Routes = Record<string, Route>;
/** Records by type, or a DNS status to fail with, or no answer from the resolver at all. */
export type Dns = Partial<Record<"A" | "AAAA" | "NS" | "TXT", string[]>> | { status: number } | "unreachable";

const RESOLVERS = ["cloudflare-dns.com", "dns.google"];
const TYPES = { A: 1, NS: 2, TXT: 16, AAAA: 28 };
// Only ever a DNS answer. Nothing connects to it, since every request comes to this server.
const PUBLIC_RECORDS = { A: ["93.184.215.14"], NS: ["ns1.dns.test."] };
const HTML = { "content-type": "text/html; charset=utf-8" };

export const html = (body = "<p>Tide tables for the outer harbour.</p>", title = "Harbour", head = ""): Reply => ({
  headers: HTML,
  body: `<!doctype html><html><head><title>${title}</title>${head}</head><body>${body}</body></html>`,
});
export const linksTo = (...urls: string[]) => html(urls.map((url) => `<a href="${url}">link</a>`).join("\n"));
export const status = (code: number, headers = {}, body = ""): Reply => ({
  status: code,
  headers: { ...HTML, ...headers },
  body,
});
export const redirect = (location: string, code = 301) => status(code, { location });
export const file = (type: string, body: Reply["body"] = "data"): Reply => ({
  headers: { "content-type": type },
  body,
});
export const byMethod = (head: Route, get: Route) => (visit: Visit) => (visit.method === "HEAD" ? head : get);
/** Each reply once, and the last from then on. */
export const inTurn =
  (...replies: Route[]) =>
  () =>
    (replies.length > 1 ? replies.shift() : replies[0]) as Route;

export class Web {
  address = "";
  readonly log: Visit[] = [];
  readonly lookups: { name: string; type: string }[] = [];
  readonly sites = new Map<string, Routes>();
  readonly dns = new Map<string, Dns>();
  /** Those of the resolvers that turn every query away. */
  failingResolvers: string[] = [];
  #named = 0;

  readonly #server = createServer({ requireHostHeader: false, maxHeaderSize: 1 << 17 }, async (request, response) => {
    const at = performance.now();
    const url = new URL(request.url ?? "", `http://${request.headers.host}`);
    const { method = "GET", headers } = request;
    const body = method === "POST" ? await text(request) : "";
    const visit = {
      at,
      method,
      url: url.href,
      host: url.hostname.replace(/\.$/, ""),
      path: url.pathname + url.search,
      headers,
      body,
    };
    const reply = RESOLVERS.includes(visit.host) ? this.#resolve(url) : await this.#route(visit);
    if (reply.delayMs) await new Promise((resolve) => setTimeout(resolve, reply.delayMs));
    if (reply.fault === "hang") return;
    if (reply.fault === "drop") return request.socket.destroy();
    const bytes = Buffer.from(reply.body ?? "");
    response.writeHead(reply.status ?? 200, {
      ...(!reply.endless && { "content-length": bytes.length }),
      ...reply.headers,
    });
    if (method === "HEAD") return response.end();
    if (reply.fault === "break")
      return response.write(bytes.subarray(0, bytes.length / 2), () => request.socket.destroy());
    if (!reply.endless) return response.end(bytes);
    const { chunk, everyMs } = reply.endless;
    response.write(bytes);
    const drip = setInterval(() => response.writableNeedDrain || response.write(chunk), everyMs);
    response.on("close", () => clearInterval(drip));
  });

  static async start() {
    const web = new Web();
    web.#server.keepAliveTimeout = 120_000;
    // Some clients tunnel even plain HTTP through a proxy. The tunnel ends here too.
    web.#server.on("connect", (_, socket) => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n", () => web.#server.emit("connection", socket));
    });
    await once(web.#server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
    web.address = `127.0.0.1:${(web.#server.address() as AddressInfo).port}`;
    return web;
  }

  /** Adds a site, under a name of its own unless one is given. Any other host does not exist. */
  site(
    routes: Routes = { "*": html() },
    { host = `site${++this.#named}.test`, dns }: { host?: string; dns?: Dns } = {},
  ) {
    this.sites.set(host, routes);
    if (dns) this.dns.set(host, dns);
    const visits = () => this.log.filter((visit) => visit.host === host);
    return {
      host,
      routes,
      url: (path = "/") => `http://${host}${path}`,
      visits,
      /** Such as `["HEAD /a", "GET /a"]`. */
      requests: () => visits().map(({ method, path }) => `${method} ${path}`),
    };
  }

  /** Requests that came less than a second after the last one to their host. */
  tooSoon() {
    const last = new Map<string, number>();
    return this.log.filter(({ host, at }) => {
      const gapMs = at - (last.get(host) ?? Number.NEGATIVE_INFINITY);
      last.set(host, at);
      return gapMs < 1000;
    });
  }

  stop() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #route(visit: Visit): Promise<Reply> {
    this.log.push(visit);
    const routes = this.sites.get(visit.host);
    let route = routes ? (routes[visit.path] ?? routes["*"] ?? status(404)) : { fault: "drop" as const };
    while (typeof route === "function") route = await route(visit);
    return route;
  }

  #resolve({ host, searchParams: query }: URL): Reply {
    if (this.failingResolvers.includes(host)) return status(429);
    const [name, type] = [query.get("name") ?? "", query.get("type") as keyof typeof TYPES];
    this.lookups.push({ name, type });
    const dns = this.dns.get(name) ?? (this.sites.has(name) ? {} : { status: 3 });
    if (dns === "unreachable") return { fault: "drop" };
    if ("status" in dns) return file("application/dns-json", JSON.stringify({ Status: dns.status }));
    const records: string[] = { ...PUBLIC_RECORDS, ...dns }[type] ?? [];
    const Answer = records.map((data) => ({
      name,
      type: TYPES[type],
      TTL: 300,
      data: type === "TXT" ? `"${data}"` : data,
    }));
    return file("application/dns-json", JSON.stringify({ Status: 0, Answer }));
  }
}
