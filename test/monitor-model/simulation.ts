// The monitors' real code, with its D1 and its object on Node's SQLite, so that a year takes a second. Only the checks
// are made up: they get their answers straight from the world.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { vi } from "vitest";
import { MonitorOwner } from "../../durable-objects/monitor-owner.ts";
import { createAccount, requireAccount } from "../../src/accounts/accounts.ts";
import { findCheck } from "../../src/checks/read.ts";
import { ROOT } from "../../src/cli/runtime/project.ts";
import { afterCheck } from "../../src/monitors/after-check.ts";
import { createMonitor } from "../../src/monitors/manage.ts";
import { findMonitor, viewMonitor } from "../../src/monitors/monitor.ts";
import { monitorPlugin } from "../../src/monitors/recall.ts";
import { listTrends } from "../../src/monitors/trend.ts";
import { wakeDueMonitors } from "../../src/monitors/waking.ts";
import type { Surfaces } from "./model.ts";
import type { Trouble, World } from "./world.ts";

const MIGRATIONS = globSync(join(ROOT, "migrations/*.sql"))
  .sort()
  .map((file) => readFileSync(file, "utf8"));

/** One database, with statements that are prepared once. */
function openSqlite() {
  const db = new DatabaseSync(":memory:");
  const prepared = new Map();
  let depth = 0;
  return {
    db,
    query(sql: string, values: unknown[] = []) {
      const { statement, names } = prepared.getOrInsertComputed(sql, () => {
        const statement = db.prepare(sql, { returnArrays: true });
        return { statement, names: statement.columns().map(({ name }) => name) };
      });
      const rows: unknown[][] = statement.all(...values.map((value) => (typeof value === "boolean" ? +value : value)));
      const objects = () => rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));
      return { rows, objects };
    },
    transaction(work: () => unknown) {
      const name = `level${depth++}`;
      db.exec(`SAVEPOINT ${name}`);
      try {
        return work();
      } catch (error) {
        db.exec(`ROLLBACK TO ${name}`);
        throw error;
      } finally {
        db.exec(`RELEASE ${name}`);
        depth--;
      }
    },
  };
}

export class Simulation {
  trouble: Trouble = null;
  room: number | undefined;
  readonly #world: World;
  readonly #d1 = openSqlite();
  readonly #storage = openSqlite();
  readonly #checks = new Map<string, any>();
  readonly #work: (() => Promise<unknown>)[] = [];
  readonly #env: any;
  #owner: MonitorOwner | undefined;
  #id = "";

  constructor(world: World) {
    this.#world = world;
    for (const sql of MIGRATIONS) this.#d1.db.exec(sql);
    const advance = () => this.#work.push(async () => this.#owner?.advance());
    this.#env = {
      PUBLIC_URL: "http://doorknock.test",
      OWN_HOSTS: [new URL(world.origin).host],
      DB: this.#database(),
      WORK: { sendBatch: async (messages) => messages.forEach(advance) },
      CHECKS: { getByName: (id) => this.#checkOwner(id) },
      MONITORS: { getByName: (id) => (this.#owner ??= this.#monitorOwner(id)) },
    };
  }

  async start() {
    const account = await requireAccount(this.#env.DB, (await createAccount(this.#env.DB, "tester")).id);
    const subject = { kind: "site", target: `${this.#world.origin}/` } as const;
    const terms = { depth: "status" as const, exclude: [], suggest: [] };
    this.#id = await createMonitor(this.#env, account, { subject, terms, schedule: "daily" });
    await this.#finishWork();
  }

  /** While D1 fails now and then, cron has to come back for what was lost. */
  async passDays(days: number) {
    vi.setSystemTime(Date.now() + days * 86_400_000);
    const [failing, trouble] = [this.trouble === "database" ? 3 : 0, this.trouble];
    for (let round = 0; round < failing || this.#isDueSoon(); round++) {
      if (failing > 0) this.trouble = round < failing ? trouble : null;
      if (round > 50) throw new Error("The monitor never comes to rest.");
      this.#work.push(() => wakeDueMonitors(this.#env, Date.now()));
      await this.#finishWork();
      vi.setSystemTime(Date.now() + (failing > 0 ? 16 : 1) * 60_000);
    }
    this.trouble = null;
  }

  async dismiss(url: string, dismissed: boolean) {
    await this.#owner?.dismiss([url], { dismissed });
    await this.#finishWork();
  }

  async look(): Promise<Surfaces> {
    const [owner, now, all] = [this.#owner as MonitorOwner, Date.now(), { limit: 500 }];
    const notices = this.#d1.query("SELECT type, data ->> 'url' AS url FROM notices ORDER BY id").objects();
    return {
      now,
      monitor: viewMonitor((await findMonitor(this.#env, this.#id)) as any, this.#env.PUBLIC_URL),
      links: (await owner.listLinks(all)).items,
      pages: (await owner.listPages({ ...all, withProblems: true })).items,
      today: (await listTrends(this.#env.DB, [this.#id], 1, now)).get(this.#id)?.[0],
      fixed: (await owner.listNews({ ...all, kind: "fixed" })).items.map(({ url }) => url),
      notices: notices as any,
    };
  }

  [Symbol.dispose]() {
    for (const { db } of [this.#d1, this.#storage]) db.close();
  }

  #isDueSoon() {
    return this.#d1.query("SELECT 1 FROM monitors WHERE wake_at <= ?", [Date.now() + 15 * 60_000]).rows.length > 0;
  }

  async #finishWork() {
    for (let work = this.#work.shift(); work; work = this.#work.shift()) {
      vi.setSystemTime(Date.now() + 1000);
      await work().catch((error) => {
        if (this.trouble !== "database") throw error;
      });
    }
  }

  #database() {
    const run = ({ sql, values }) => {
      const { rows, objects } = this.#d1.query(sql, values);
      const changes = /^select/i.test(sql) ? 0 : this.#d1.query("SELECT changes()").rows[0][0];
      return { rows, results: objects(), meta: { changes } };
    };
    // A call can fail before it has had its effect, or after.
    const batch = async (statements): Promise<any> => {
      const luck = this.trouble === "database" ? this.#world.random() : 1;
      const results = luck < 0.02 ? null : this.#d1.transaction(() => statements.map(run));
      if (luck < 0.04) throw new Error("D1_ERROR: Network connection lost.");
      return results;
    };
    const statement = (sql: string, values: unknown[] = []) => {
      const all = async () => (await batch([{ sql, values }]))[0];
      const bind = (...bound) => statement(sql, bound);
      return { sql, values, bind, all, run: all, raw: async () => (await all()).rows };
    };
    return { prepare: statement, batch };
  }

  #monitorOwner(name: string) {
    const { db, query, transaction } = this.#storage;
    const kv = new Map();
    const exec = (sql: string, ...values: unknown[]) => {
      if (sql.includes("CREATE TABLE")) return db.exec(sql);
      const { rows, objects } = query(sql, values);
      return { toArray: objects, next: () => ({ value: objects()[0] }), raw: () => ({ toArray: () => rows }) };
    };
    const storage = { sql: { exec }, transactionSync: transaction, kv: { get: kv.get.bind(kv), put: kv.set.bind(kv) } };
    return new MonitorOwner({ id: { name }, storage } as any, this.#env);
  }

  #checkOwner(id: string) {
    const held = () => this.#checks.get(id);
    return {
      addEarlierPages: async () => {},
      start: async (check, links) => {
        this.#checks.set(id, { check, links: [], pages: [] });
        this.#work.push(() => this.#runCheck(held(), links));
      },
      read: async () => held()?.check ?? null,
      listLinks: async ({ after = "", limit }) =>
        held()
          ?.links.filter(({ url }) => url > after)
          .slice(0, limit) ?? null,
      listPages: async ({ after = 0, limit }) => held()?.pages.slice(after, after + limit) ?? null,
      delete: async () => this.#checks.delete(id),
    };
  }

  async #runCheck(held, listed: { url: string }[]) {
    const { check } = held;
    const world = this.#world;
    const ours = { resolver: "checker-error", network: "timeout" }[this.trouble ?? ""];
    const crawl = check.kind === "site" && !ours ? world.crawl(this.room) : null;
    const start = world.follow(`${world.origin}/`);
    const failure = check.kind === "site" && !crawl ? (ours ?? start.reason) : null;
    const urls = [...(crawl?.met ?? (failure ? [check.target] : listed.map(({ url }) => url)))].sort();

    // A real check waits for D1 to come back.
    const trouble = this.trouble;
    this.trouble = null;
    const asked = urls.filter((url) => check.kind !== "site" || world.outside.has(url));
    const recalled = await monitorPlugin({ env: this.#env, check, proven: [] } as any)?.recall?.(asked);
    held.links = urls.map((url) => {
      const { reason, status, address, final } = world.follow(url);
      const isUnread = reason === "missing-fragment" && check.kind === "urls" && check.terms.depth === "status";
      const redirects = address === final ? [] : [{ url: address, status: 301 }];
      const fresh = ours
        ? { reason: ours, status: null, redirects: [] }
        : { reason: isUnread ? "ok" : reason, status, redirects };
      const { checkedAt, ...result } = recalled?.get(url) ?? { ...fresh, checkedAt: Date.now() };
      return { url, finalUrl: final, suggestions: [], ...result, checkedAt: new Date(checkedAt).toISOString() };
    });
    held.pages = [...(crawl?.read ?? [])].map(([url, { links, isWhole }], index) => {
      const found = links.map((url, line) => ({ url, sources: [{ line, element: "a", label: "link" }] }));
      return { url, isWhole, position: index + 1, links: found };
    });
    Object.assign(check, {
      state: failure ? "failed" : "done",
      error: failure && "The page could not be read.",
      failure,
      finalUrl: crawl && start.final,
      cutShort: crawl?.isCut ? "quota" : null,
    });
    const ended = await findCheck(this.#env, check.id);
    this.trouble = trouble;
    if (ended) await afterCheck(this.#env, ended);
  }
}
