import type { Service } from "./service.ts";
import { file, type Route, type Visit } from "./web.ts";

export const byScheme = (http: Route, https: Route) => (visit: Visit) =>
  visit.url.startsWith("https:") ? https : http;

/** A link's suggested address of one kind, or else the reason why there is none. */
export const outcome = (link: any, kind: string) =>
  link.suggestions.find((one: any) => one.kind === kind)?.url ??
  link.unsuggested.find((one: any) => one.kind === kind)?.reason;

/** Records a proof, as if the customer had verified the host. */
export const prove = (service: Service, customer: { id?: string }, host: string) =>
  service.sql(
    `INSERT INTO sites (id, account_id, host, domain, token, created_at, method, proven_until, scopes)
     VALUES (?1 || ?2, ?1, ?2, ?2, '', 0, 'file', 9e12, json_array(?2))`,
    customer.id,
    host,
  );

const HEADER = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length"];

/** A stand-in for the Wayback Machine's CDX server. `captures` holds `timestamp status` by address, oldest first. */
export function cdx(captures: Record<string, string[]>) {
  return (visit: Visit) => {
    const { url = "", filter, from = "0", to = "9", limit } = Object.fromEntries(new URL(visit.url).searchParams);
    const rows = (captures[url] ?? [])
      .map((capture) => capture.split(" ") as [string, string])
      .filter(([time, status]) => time >= from && time <= to && (!filter || filter === `statuscode:${status}`))
      .map(([time, status]) => ["key", time, url, "text/html", status, "DIGEST", "1024"]);
    const shown = Number(limit) < 0 ? rows.slice(Number(limit)) : rows.slice(0, Number(limit));
    return file("application/json", JSON.stringify(shown.length === 0 ? [] : [HEADER, ...shown]));
  };
}
