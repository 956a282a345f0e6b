import { domainOf, hostOf } from "../address/address.ts";

/**
 * Domains of name servers that do nothing but park or sell. A registrar's ordinary DNS never belongs here, even
 * where most of its domains are parked: dns-parking.com, for one, serves Hostinger's live sites.
 */
const PARKING_DOMAINS = [
  "above.com",
  "afternic.com",
  "atom.com",
  "bodis.com",
  "cashparking.com",
  "dan.com",
  "hugedomainsdns.com",
  "parkingcrew.net",
  "parklogic.com",
  "sedo.com",
  "sedoparking.com",
  "undeveloped.com",
  "uniregistrymarket.link",
];

/** Where a domain that is for sale redirects its visitors. */
const MARKETPLACES = ["afternic.com", "atom.com", "buydomains.com", "dan.com", "hugedomains.com", "sedo.com"];

/**
 * The parking service that a domain is delegated to, such as "sedoparking.com", or null. Every server must park:
 * a seller may prove ownership by adding one marketplace server beside those of a live site.
 */
export function findParkingServer(domain: string, nameServers: string[]): string | null {
  // A service's own site is alive.
  if (PARKING_DOMAINS.includes(domain)) return null;
  const services = nameServers.map(findService);
  return services.includes(null) ? null : (services[0] ?? null);
}

/** Whether `end` is a marketplace's page for the domain of `link`. */
export function isSalePageOf(link: URL, end: URL): boolean {
  const [domain, seller] = [domainOf(hostOf(link)), domainOf(hostOf(end))];
  const names = [...end.pathname.split("/"), ...end.searchParams.values()].map((name) => name.toLowerCase());
  return MARKETPLACES.includes(seller) && seller !== domain && names.includes(domain);
}

function findService(nameServer: string): string | null {
  const name = `.${nameServer.trim().toLowerCase().replace(/\.$/, "")}`;
  return PARKING_DOMAINS.find((domain) => name.endsWith(`.${domain}`)) ?? null;
}
