import { type Routes, Web } from "./web.ts";

/** Claims a site of the simulated web, and proves it by file. */
export async function prove(customer, site) {
  const claim = await customer.must("POST", "/v1/sites", { host: site.host });
  site.routes["/.well-known/doorknock.txt"] = { body: claim.token };
  return customer.must("POST", `/v1/sites/${claim.id}/verify`, { method: "file" });
}

/** The milliseconds between one request and the next. */
export const gapsOf = (visits) => visits.slice(1).map((visit, index) => visit.at - visits[index].at);

/** A site on loopback, which needs no proof and is not paced where the service has it among its `ownHosts`. */
export async function ownSite(routes: Routes) {
  const web = await Web.start();
  const site = web.site(routes, { host: "127.0.0.1" });
  return { ...site, url: (path = "/") => `http://${web.address}${path}`, [Symbol.dispose]: () => web.stop() };
}
