import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { TLSSocket } from "node:tls";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readProxies } from "../../src/cli/proxies.ts";
import { startRelay } from "../../src/cli/runtime/proxy.ts";
import { html, linksTo, Web } from "../support/web.ts";
import { Folders, run } from "./command.ts";

const folders = new Folders();
const LOGIN = `Basic ${btoa("me:hush")}`;
const keys = folders.with();
const proxy = createServer();
let web: Web;
let address: string;

// A company's proxy: it wants a login, opens tunnels with its own certificate, and has only the test web behind it.
beforeAll(async () => {
  web = await Web.start();
  const names = "subjectAltName=DNS:secure.test,DNS:cloudflare-dns.com";
  const making = `req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=proxy -addext ${names}`;
  execFileSync("openssl", making.split(" "), { cwd: keys, stdio: "ignore" });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(keys, name)));
  const port = Number(web.address.split(":")[1]);
  proxy.on("connect", ({ headers }, socket) => {
    if (headers["proxy-authorization"] !== LOGIN) return socket.end("HTTP/1.1 407 Who are you\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const tunnel = new TLSSocket(socket, { isServer: true, key, cert });
    pipeline(tunnel, connect(port, "127.0.0.1"), tunnel, () => {});
  });
  proxy.on("request", ({ method, url: path, headers }, response) => {
    request({ host: "127.0.0.1", port, method, path, headers }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode as number, reply.headers));
    }).end();
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  address = `localhost:${(proxy.address() as AddressInfo).port}`;
});
afterAll(() => {
  proxy.close().closeAllConnections();
  web.stop();
  folders.remove();
});

/** The status that the relay gives for `url`, or "lost". */
function askRelay(relay: { address: string }, url: string, headers: Record<string, string>) {
  return new Promise((resolve) => {
    const sent = request(`http://${relay.address}`, { path: url, headers }, (reply) =>
      resolve(reply.resume().statusCode),
    );
    sent.on("error", () => resolve("lost")).end();
  });
}

test("the relay serves only its Worker, and reaches no private address past the proxy", async () => {
  const own = web.site({ "*": html() }, { host: "localhost" });
  using relay = await startRelay({ http_proxy: `http://${address}`, no_proxy: "localhost" }, () => {});
  const url = web.site().url();
  expect([await askRelay(relay, url, relay.headers), await askRelay(relay, url, {})]).toEqual([200, 403]);
  expect(await askRelay(relay, `http://${web.address.replace("127.0.0.1", "localhost")}/`, relay.headers)).toBe("lost");
  expect(own.visits()).toEqual([]);
});

test("a wrong login, or a proxy that is down, is told once and without the password", async () => {
  const closed = await Web.start();
  closed.stop();
  const faults: string[] = [];
  for (const host of [address, closed.address]) {
    using relay = await startRelay({ https_proxy: `http://me:wrong@${host}` }, (fault) => faults.push(fault));
    for (const _ of [1, 2]) expect(await askRelay(relay, "https://secure.test/", relay.headers)).toBe("lost");
  }
  expect(faults).toEqual([expect.stringContaining("refuses our login"), expect.stringContaining("cannot be reached")]);
  expect(faults.join()).not.toContain("wrong");
});

test("a bad certificate behind the proxy is told as Cloudflare tells it", async () => {
  using relay = await startRelay({ https_proxy: `http://me:hush@${address}` }, () => {});
  expect(await askRelay(relay, "https://untrusted.test/", relay.headers)).toBe(526);
});

test("a check goes through the proxy, and still skips a name that resolves to a private address", async () => {
  const [plain, inner] = [web.site({}), web.site(undefined, { dns: { A: ["10.0.0.5"] } })];
  const page = linksTo(plain.url("/gone"), inner.url());
  const zipped = { headers: { ...page.headers, "content-encoding": "gzip" }, body: gzipSync(page.body as string) };
  const secure = web.site({ "/": zipped }, { host: "secure.test" });
  const through = `me:hush@${address}`;
  const env = { HTTPS_PROXY: through, http_proxy: through, NODE_EXTRA_CA_CERTS: join(keys, "cert.pem") };
  const { stdout } = await run(folders.with(), ["check", "https://secure.test/", "--format", "json"], { env });
  expect(JSON.parse(stdout).links.map((link) => link.reason)).toEqual(["not-found", "private-address"]);
  expect(inner.visits()).toEqual([]);
  expect(JSON.stringify(secure.visits())).not.toMatch(/proxy-authorization|relay/);
});

test("proxies are read as curl reads them", () => {
  expect(readProxies({ HTTP_PROXY: " ", NO_PROXY: "a.test" })).toBeNull();
  expect(readProxies({ all_proxy: "all.test:1", HTTPS_PROXY: "https://s.test", NO_PROXY: "a.test" })).toEqual({
    http_proxy: "http://all.test:1",
    https_proxy: "https://s.test",
    no_proxy: "a.test",
  });
  expect(() => readProxies({ ALL_PROXY: "socks5://me:hush@s.test" })).toThrow(/^ALL_PROXY must name an HTTP proxy/);
});
