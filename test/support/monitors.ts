import { parseHTML } from "linkedom";
import { type Client, until } from "./client.ts";
import type { Service } from "./service.ts";

export const DAY = 86_400_000;
/** At the time ?1. Cron has a monitor that it wakes looked at again in a quarter of an hour, unless its turn comes. */
const IS_WOKEN = "wake_at - ?1 BETWEEN 780000 AND 900000";

/** One monitor, through the API. */
export async function watch(customer: Client, request: object) {
  const created = await customer.must("POST", "/v1/monitors", { depth: "status", ...request });
  const path = `/v1/monitors/${created.id}`;
  const read = () => customer.must("GET", path);
  const links = async (query = "") => (await customer.must("GET", `${path}/links?limit=500&${query}`)).items;
  const idle = () =>
    until(async () => {
      const monitor = await read();
      return !monitor.running && monitor;
    });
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
    idle,
    run: () => customer.must("POST", `${path}/run`).then(idle),
    /** By URL: the list that each link is in. */
    lists: async () => Object.fromEntries((await links()).map(({ url, list }) => [url, list])),
  };
}

/** A page as text, and the parts of it that tests look at. */
export async function openPage(service: Service, url: string) {
  const reply = await service.anyone.call("GET", url.replace(service.url, ""));
  const { document } = parseHTML(reply.body);
  const texts = (selector: string): string[] =>
    [...document.querySelectorAll(selector)].map((each) => each.textContent);
  const listed = (section: string) => texts(`[aria-labelledby=${section}] :is(.name, ul:not([class]) > li) > .url`);
  return { ...reply, texts, listed, next: document.querySelector("[rel=next]")?.getAttribute("href") };
}

/** Fires the real cron until no monitor has anything left to do at this time. */
export async function settle(service: Service) {
  await until(async () => {
    const now = await service.now();
    const [{ due, busy }] = await service.sql(
      `SELECT total(wake_at <= ?1) AS due,
              total(check_id IS NOT NULL OR is_deleted OR ${IS_WOKEN})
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

/**
 * Writes lists of links straight to D1. They fall due one after another, from a day on and within a week.
 * Their addresses are invalid, so a test of one makes no request.
 */
export async function fillMonitors(service: Service, { monitors, linksEach }: { monitors: number; linksEach: number }) {
  const { id } = await service.customer({ dailyLinks: 10_000_000, storedLinks: 10_000_000 });
  const now = await service.now();
  const upTo = (last: string) =>
    `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${last})`;
  await service.sql(
    `${upTo("?3")} INSERT INTO monitors
       (id, account_id, name, kind, terms, schedule, report_token, badge_token, created_at, next_run_at, wake_at)
     SELECT format('mon_%07d', n), ?1, n, 'urls', '{"depth":"status","exclude":[],"suggest":[]}', 'monthly',
       'rep_' || n, 'bdg_' || n, ?2, ?2 + ${30 * DAY}, CAST(?2 + ${DAY} + n * ${6 * DAY} / ?3 AS INTEGER) FROM numbers`,
    ...[id, now, monitors],
  );
  const result = JSON.stringify({ reason: "ok", status: 200, redirects: [], checkedAt: now });
  const health = JSON.stringify({ state: "alive", since: now, streak: null });
  const monitorsAQuery = Math.ceil(50_000 / linksEach);
  for (let done = 0; done < monitors; done += monitorsAQuery) {
    const links = `SELECT id, wake_at, format('http://%s %07d/', id, n) AS url
      FROM (SELECT id, wake_at FROM monitors WHERE account_id = ?2 ORDER BY id LIMIT ${monitorsAQuery} OFFSET ${done}) CROSS JOIN numbers`;
    await service.sql(
      `${upTo("?1")} INSERT INTO watches (monitor_id, url, watched_at, due_at) SELECT id, url, ?3, wake_at FROM (${links})`,
      ...[linksEach, id, now],
    );
    await service.sql(
      `${upTo("?1")} INSERT INTO health (url, depth, owner, health, result, checked_at, has_host_answered, due_at)
       SELECT url, 'status', '', ?4, ?5, ?3, 1, wake_at FROM (${links})`,
      ...[linksEach, id, now, health, result],
    );
  }
}

/** The D1 rows that the Worker reads and writes while `work` goes on. */
export async function countRows(service: Service, work: () => Promise<unknown>) {
  const before = await service.meter();
  await work();
  const after = await service.meter();
  return { read: after.d1RowsRead - before.d1RowsRead, written: after.d1RowsWritten - before.d1RowsWritten };
}

/** The monitors that cron has woken and whose turn has not yet come. */
export async function countWoken(service: Service): Promise<number> {
  const sql = `SELECT count(*) AS woken FROM monitors WHERE ${IS_WOKEN}`;
  return (await service.sql(sql, await service.now()))[0].woken;
}
