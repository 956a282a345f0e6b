// Stories that take weeks. Each has a service of its own, whose clock moves on while the real scheduled handler fires.
import { expect, test } from "vitest";
import { passDays, settle } from "./monitors.ts";
import { type Service, startService } from "./service.ts";
import type { Route } from "./web.ts";

export function scenario(name: string, run: (service: Service, calendar: Calendar) => Promise<void>) {
  test.concurrent(name, { timeout: 600_000 }, async () => {
    const service = await startService({ ownHosts: ["127.0.0.1"] });
    try {
      await run(service, new Calendar(service));
      expect(service.errors()).toEqual([]);
    } finally {
      await service.stop();
    }
  });
}

/** Counts the days, and logs each site's requests and each notice by day. */
class Calendar {
  day = 0;
  readonly #notices: { id: number; monitorId: string | null; text: string }[] = [];
  readonly service: Service;

  constructor(service: Service) {
    this.service = service;
  }

  site(route: (day: number, path: string) => Route) {
    const log: Record<number, string[]> = {};
    const site = this.service.web.site({
      "*": ({ method, path }) => {
        log[this.day] = [...(log[this.day] ?? []), `${method} ${path}`].sort();
        return route(this.day, path);
      },
    });
    /** The days on which it got that request, or any. */
    const days = (request?: string) =>
      Object.entries(log).flatMap(([day, requests]) => (!request || requests.includes(request) ? Number(day) : []));
    return { ...site, log, days };
  }

  /** Cron misses the days between. */
  async goTo(day: number) {
    await this.#endDay();
    const days = day - this.day;
    this.day = day;
    await passDays(this.service, days);
  }

  /** A monitor's, or with null the account's own, such as `13 link.dead`. */
  async notices(monitorId: string | null) {
    await this.#endDay();
    return this.#notices.filter((notice) => notice.monitorId === monitorId).map(({ text }) => text);
  }

  async #endDay() {
    await settle(this.service);
    const sql = "SELECT id, monitor_id AS monitorId, ? || type AS text FROM notices WHERE id > ? ORDER BY id";
    this.#notices.push(...(await this.service.sql(sql, `${this.day} `, this.#notices.at(-1)?.id ?? 0)));
  }
}
