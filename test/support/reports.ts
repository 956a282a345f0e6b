import type { Service } from "./service.ts";

let reporters = 0;

/** Files a do-not-crawl report, from a visitor and a mailbox of its own unless they are given. */
export function report(service: Service, host: string, { from = "", ...fields }: Record<string, string> = {}) {
  const n = ++reporters;
  const headers = { "cf-connecting-ip": from || `2001:db8:${n.toString(16)}::1` };
  return service.anyone.call("POST", "/v1/do-not-crawl", { host, email: `reporter${n}@mail.test`, ...fields }, headers);
}

/** Gives a new customer a current proof of one scope under `domain`. */
export async function prove(service: Service, domain: string, scope: string) {
  const customer = await service.customer();
  await service.sql(
    `INSERT INTO sites (id, account_id, host, token, created_at, method, proven_until, scopes, domain)
     VALUES (?1, ?1, ?2, 'token', 0, 'dns', ?3, ?4, ?5)`,
    customer.id,
    scope.replace(/^\./, ""),
    (await service.now()) + 86_400_000,
    JSON.stringify([scope]),
    domain,
  );
}

/** Those of `hosts` that a check finds listed. The others must be requested, and answer. */
export async function listedAmong(service: Service, hosts: string[]) {
  const urls = hosts.map((host) => service.web.site(undefined, { host }).url());
  const { reasons } = await (await service.customer()).check({ urls, maxAge: 0 });
  if (urls.some((url) => !["ok", "do-not-crawl"].includes(reasons[url]))) throw new Error(JSON.stringify(reasons));
  return hosts.filter((host) => reasons[`http://${host}/`] === "do-not-crawl");
}

export async function mailsTo(service: Service, address: string | RegExp): Promise<any[]> {
  return (await service.mails()).filter(({ to }) => (typeof address === "string" ? to === address : address.test(to)));
}
