/** workerd cannot use a proxy, so with one its requests pass through a relay in this process, which can. */

import { randomUUID } from "node:crypto";
import { lookup } from "node:dns";
import { once } from "node:events";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo, LookupFunction } from "node:net";
import { pipeline } from "node:stream";
import { isPrivateHost } from "../../rules/address/guard.ts";
import type { Proxies } from "../proxies.ts";

export interface Relay extends Disposable {
  address: string;
  /** Without them it refuses, or other users of this machine could use the proxy under our login. */
  headers: Record<string, string>;
}

const KEY_HEADER = "x-relay-key";
const HOP_HEADERS = [KEY_HEADER, "connection", "keep-alive", "transfer-encoding", "proxy-connection"];
const CERTIFICATE_FAULT = /CERT|UNABLE_TO_VERIFY/;
/** As much as workerd takes. */
const MOST_HEADER_BYTES = 128 * 1024;

/** `onFault` hears of the first failure that is the proxy's and not a site's. */
export async function startRelay(proxyEnv: Proxies, onFault: (message: string) => void): Promise<Relay> {
  const key = randomUUID();
  const options = { proxyEnv, keepAlive: true };
  const agents = { http: new http.Agent(options), https: new https.Agent(options) };
  const server = http.createServer({ requireHostHeader: false, keepAliveTimeout: 0 }, (request, response) => {
    const url = URL.parse(request.url ?? "");
    if (url && request.headers[KEY_HEADER] === key) forward(url, request, response);
    else response.writeHead(403).end();
  });
  let isTold = false;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    headers: { [KEY_HEADER]: key },
    [Symbol.dispose]: () => {
      server.close().closeAllConnections();
      for (const agent of Object.values(agents)) agent.destroy();
    },
  };

  function forward(url: URL, request: IncomingMessage, response: ServerResponse): void {
    const [client, agent] = url.protocol === "https:" ? [https, agents.https] : [http, agents.http];
    const { method } = request;
    const headers = withoutHopHeaders(request);
    const sent = client.request(url, {
      agent,
      method,
      headers,
      lookup: lookUpPublic,
      maxHeaderSize: MOST_HEADER_BYTES,
    });
    sent.on("response", (reply) => {
      if (reply.statusCode === 407) return void sent.destroy(new Error("status 407"));
      pipeline(reply, response.writeHead(reply.statusCode ?? 502, withoutHopHeaders(reply)), () => {});
    });
    // To the Worker it looks as it does without a proxy: the connection is lost. A bad certificate looks as on Cloudflare.
    sent.on("error", (error: NodeJS.ErrnoException) => {
      if (CERTIFICATE_FAULT.test(error.code ?? "") && !response.headersSent) return void response.writeHead(526).end();
      response.destroy();
      const cause = describeFault(error);
      if (cause && !isTold) onFault(cause);
      isTold ||= cause !== null;
    });
    response.on("close", () => response.writableFinished || sent.destroy());
    request.pipe(sent);
  }

  /** Node's own messages would show the proxy's password. */
  function describeFault({ code, message, port, hostname }: NodeJS.ErrnoException & Peer): string | null {
    if (/\b407\b/.test(message)) return "The proxy refuses our login (407). Give it as http://user:password@host:port.";
    const proxies = [proxyEnv.http_proxy, proxyEnv.https_proxy].flatMap((address) => URL.parse(address ?? "") ?? []);
    const proxy = proxies.find((url) => url.port === String(port) || url.hostname === hostname);
    return proxy ? `The proxy at ${proxy.host} cannot be reached (${code}).` : null;
  }
}

/** Whom a connection or a look-up failed for. */
interface Peer {
  port?: number;
  hostname?: string;
}

function withoutHopHeaders({ headersDistinct }: IncomingMessage): http.OutgoingHttpHeaders {
  const kept = Object.entries(headersDistinct).filter(([name]) => name !== "host" && !HOP_HEADERS.includes(name));
  return Object.fromEntries(kept);
}

/** For the hosts in NO_PROXY, which are reached from here: the guard that workerd's own network has. */
const lookUpPublic: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, options, (error, found, family) => {
    const addresses = error ? [] : [found].flat().map((entry) => (typeof entry === "string" ? entry : entry.address));
    callback(addresses.some(isPrivateHost) ? new Error("Its address is private.") : error, found, family);
  });
};
