import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener } from "node:http";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";

export interface Arrival {
  /** The last step of its path. */
  name: string;
  method: string;
  headers: IncomingHttpHeaders;
  atMs: number;
}

const HTML = { "content-type": "text/html; charset=utf-8" };
const pageOf = (paragraphs: number): string =>
  `<!doctype html><title>Tides</title><h1 id="tides">Tides</h1>${"<p>The tide came in, and went out.</p>".repeat(paragraphs)}`;
const PAGE = pageOf(50);

const packed =
  (encoding: string, pack: (text: string) => Buffer): RequestListener =>
  (_, response) =>
    response.writeHead(200, { ...HTML, "content-encoding": encoding }).end(pack(PAGE));

const PAGES = new Map<string, RequestListener>([
  ["page", (_, response) => response.writeHead(200, HTML).end(PAGE)],
  ["moved", (_, response) => response.writeHead(301, { location: "page" }).end()],
  // Cloudflare's cache keeps this kind of file by default.
  ["image.png", (_, response) => response.writeHead(200, { "content-type": "image/png" }).end("png")],
  ["gzip", packed("gzip", gzipSync)],
  ["br", packed("br", brotliCompressSync)],
  ["deflate", packed("deflate", deflateSync)],
  ["large", (_, response) => response.writeHead(200, HTML).end(pageOf(350_000))],
  ["dropped", (request) => request.socket.destroy()],
  ["silent", () => {}],
]);

/** A site for the length of a trial. It notes each request under its secret folder as a site's log would. */
export class TrialSite implements Disposable {
  readonly folder = `doorknock-trial-${crypto.randomUUID()}`;
  readonly log: Arrival[] = [];
  readonly #server = createServer((request, response) => {
    const [folder, name = ""] = (request.url ?? "").split("/").slice(-2);
    const page = folder === this.folder ? PAGES.get(name) : undefined;
    if (!page) return void response.writeHead(404).end();
    this.log.push({ name, method: request.method ?? "", headers: request.headers, atMs: performance.now() });
    page(request, response);
  });

  static async listen(address: string): Promise<TrialSite> {
    const site = new TrialSite();
    const { hostname, port } = new URL(`http://${address}`);
    await once(site.#server.listen(Number(port || 80), hostname.replace(/^\[|\]$/g, "")), "listening");
    return site;
  }

  [Symbol.dispose](): void {
    this.#server.close().closeAllConnections();
  }
}
