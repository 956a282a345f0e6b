/** The user's proxies, under the names that Node's agents read. */
export type Proxies = Partial<Record<"http_proxy" | "https_proxy" | "no_proxy", string>>;

/** From the environment, as curl reads it: in either letter case, with or without a scheme. Null if there is none. */
export function readProxies(env: NodeJS.ProcessEnv = process.env): Proxies | null {
  const read = (name: string): string | undefined => (env[name] || env[name.toUpperCase()])?.trim() || undefined;
  const [http, https] = ["http_proxy", "https_proxy"].map((own) => {
    const name = read(own) ? own : "all_proxy";
    const address = read(name)?.replace(/^(?![a-z\d]+:\/\/)/i, "http://");
    if (address === undefined || /^https?:$/.test(URL.parse(address)?.protocol ?? "")) return address;
    // The value is not shown, since it may hold a password.
    throw new Error(`${name.toUpperCase()} must name an HTTP proxy, such as http://proxy.example.org:3128.`);
  });
  return http || https ? { http_proxy: http, https_proxy: https, no_proxy: read("no_proxy") } : null;
}
