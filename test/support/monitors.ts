import { type Client, until } from "./client.ts";
import type { Service } from "./service.ts";

export const DAY = 86_400_000;

/** One monitor, through the API. */
export async function watch(customer: Client, request: object) {
  const created = await customer.must("POST", "/v1/monitors", request);
  const path = `/v1/monitors/${created.id}`;
  const read = () => customer.must("GET", path);
  const links = async (query = "") => (await customer.must("GET", `${path}/links?limit=500&${query}`)).items;
  return {
    id: created.id,
    created,
    path,
    read,
    links,
    link: async (url: string) => (await links()).find((link) => link.url === url),
    /** Oldest first, such as `link.dead http://…`. */
    events: async () =>
      (await customer.must("GET", `${path}/events`)).items.map(({ type, url }) => `${type} ${url}`).reverse(),
    idle: () =>
      until(async () => {
        const monitor = await read();
        return !monitor.running && monitor;
      }),
  };
}

/** Fires the real cron until no monitor has anything left to do at this time. */
export async function settle(service: Service) {
  await until(async () => {
    const now = await service.now();
    // A monitor that cron has woken, or that has a check open, is to be looked at again within the quarter hour.
    const [{ due, busy }] = await service.sql(
      `SELECT total(wake_at <= ?1) AS due,
              total(check_id IS NOT NULL OR is_deleted OR wake_at - ?1 BETWEEN 780000 AND 900000)
                + (SELECT count(*) FROM checks WHERE NOT is_followed_up) AS busy
       FROM monitors`,
      now,
    );
    if (due > 0) await service.cron();
    return due + busy === 0;
  });
}

export async function passDays(service: Service, days: number) {
  await service.skip(days * DAY);
  await service.cron();
  await settle(service);
}
