/**
 * Domains of name servers that do nothing but park or sell. A registrar's ordinary DNS never belongs here, even
 * where most of its domains are parked: dns-parking.com, for one, serves Hostinger's live sites.
 */
const PARKING_DOMAINS = [
  "above.com",
  "afternic.com",
  "bodis.com",
  "cashparking.com",
  "dan.com",
  "parkingcrew.net",
  "parklogic.com",
  "sedoparking.com",
  "undeveloped.com",
  "uniregistrymarket.link",
];

/**
 * The parking service that a domain is delegated to, such as "sedoparking.com", or null. Every server must park:
 * a seller may prove ownership by adding one marketplace server beside those of a live site.
 */
export function findParkingServer(nameServers: string[]): string | null {
  const services = nameServers.map(findService);
  return services.includes(null) ? null : (services[0] ?? null);
}

function findService(nameServer: string): string | null {
  const name = `.${nameServer.trim().toLowerCase().replace(/\.$/, "")}`;
  return PARKING_DOMAINS.find((domain) => name.endsWith(`.${domain}`)) ?? null;
}
