import { homedir } from "node:os";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { Doorknock } from "../client/client.ts";
import { fromTyped, parseAddress } from "../rules/address/address.ts";
import { isLoopback } from "../rules/address/guard.ts";
import { SECOND_MS } from "../rules/limits.ts";
import type { Settings } from "./check/settings.ts";
import { hostAndPort, listOf, loopbackHost } from "./option-values.ts";
import { ownHeadersOf } from "./own-headers.ts";
import { readProxies } from "./proxies.ts";
import { say } from "./terminal.ts";

export interface NetworkOptions {
  upstream?: string;
  allowHost?: string[];
}

/** Which service a command talks to: a deployment, or else the embedded Worker. */
export interface ConnectionOptions
  extends NetworkOptions,
    Pick<Settings, "timeout" | "baseUrl" | "exclude" | "include"> {
  api?: string;
  key?: string;
  state?: string;
  header?: string[];
  basicAuth?: string;
}

/** Adds `--api` and `--key`, for a command that only a lasting service can serve. See `connect`. */
export function addApiOptions(command: Command): Command {
  return command
    .addOption(new Option("--api <url>", "the address of a Doorknock service").env("DOORKNOCK_API"))
    .addOption(new Option("--key <key>", "your key for that service").env("DOORKNOCK_KEY"));
}

/** Adds `--upstream` and `--allow-host`. */
export function addNetworkOptions(command: Command): Command {
  return command
    .option("--allow-host <host>", "a server on this machine that may be requested", listOf(loopbackHost))
    .option("--upstream <host:port>", "send every other request to this HTTP server, in proxy style", hostAndPort);
}

/** Adds every option that `withService` reads. */
export function addConnectionOptions(command: Command): Command {
  addApiOptions(command).addOption(
    new Option("--state <folder>", "where answers are kept between runs without --api").env("DOORKNOCK_STATE"),
  );
  return addNetworkOptions(command);
}

/** A client of the service that `--api` names. */
export function connect({ api, key }: ConnectionOptions): Doorknock {
  if (!api) throw new Error("Name the service with --api or DOORKNOCK_API.");
  const address = parseAddress(fromTyped(api));
  if (!address) throw new Error(`--api needs a web address, such as https://links.example.org, not "${api}".`);
  if (!key?.trim()) throw new Error("--api needs a key. Set DOORKNOCK_KEY, or give --key.");
  if (!/^[!-~]+$/.test(key.trim())) throw new Error("The key holds a space or another character that no key has.");
  const proxies = isLoopback(address.host) ? null : readProxies();
  if (proxies) process.getBuiltinModule("node:http").setGlobalProxyFromEnv(proxies);
  return new Doorknock({ url: address.href, key });
}

/** Does `work` with a deployment, or with the embedded Worker, which runs only for that long. */
export async function withService<T>(options: ConnectionOptions, work: (client: Doorknock) => Promise<T>): Promise<T> {
  const { api, state = defaultStateDir(), upstream, allowHost, timeout, baseUrl, exclude = [], include = [] } = options;
  const ownHeaders = ownHeadersOf(options);
  if (api) {
    if (upstream || allowHost) throw new Error("--upstream and --allow-host have no effect on the service at --api.");
    if (timeout) say("The service at --api keeps its own timeout.");
    return work(connect(options));
  }
  const { withEmbeddedService } = await import("./runtime/embedded.ts");
  const { DNS_URL, GITHUB_TOKEN } = process.env;
  const vars = {
    OWN_FILTER: { exclude, include },
    ...(DNS_URL && { DNS_URL }),
    ...(GITHUB_TOKEN && { GITHUB_TOKEN }),
    ...(timeout && { TIMEOUT_MS: timeout * SECOND_MS }),
    ...(baseUrl && { OWN_BASE_URL: baseUrl }),
  };
  return withEmbeddedService({ stateDir: state, upstream, ownHosts: allowHost, ownHeaders, vars }, work);
}

function defaultStateDir(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = process.platform === "darwin" ? "Library/Caches" : ".cache";
  return join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), usual), "doorknock");
}
