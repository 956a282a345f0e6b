import { DurableObject } from "cloudflare:workers";
import pLimit from "p-limit";
import type { MonitorOwnerObject } from "../src/monitors/owner.ts";
import { advance } from "../src/monitors/steps/advance.ts";
import {
  applySettings,
  changeDocuments,
  changeList,
  dismiss,
  recheck,
  requestRun,
} from "../src/monitors/steps/changes.ts";
import { importSome } from "../src/monitors/steps/import.ts";
import { publish, registerLinks } from "../src/monitors/steps/publish.ts";
import { purgeSome } from "../src/monitors/steps/purge.ts";
import { loadSettings, type Step, sourceOf } from "../src/monitors/steps/step.ts";
import { listEvents, listNews } from "../src/monitors/store/events.ts";
import { findLink, listLinks, listPlaces } from "../src/monitors/store/link-views.ts";
import { editList } from "../src/monitors/store/links.ts";
import { listPages, viewPage } from "../src/monitors/store/page-views.ts";
import { findDocument } from "../src/monitors/store/pages.ts";
import { changeProgress } from "../src/monitors/store/progress.ts";
import { MONITOR_SCHEMA } from "../src/monitors/store/schema.ts";
import { advanceSoon, wakeBy } from "../src/monitors/waking.ts";
import { type Env, nameOf } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import { type ObjectDb, openObjectDb } from "../src/platform/object-sql.ts";

type Args<Method extends keyof MonitorOwnerObject> = Parameters<MonitorOwnerObject[Method]>;
type Reply<Method extends keyof MonitorOwnerObject> = ReturnType<MonitorOwnerObject[Method]>;

/** Holds one monitor's links, pages and events. Changes take turns, and reads wait for none of them. */
export class MonitorOwner extends DurableObject<Env> implements MonitorOwnerObject {
  readonly #inTurn = pLimit(1);
  #opened: ObjectDb | null = null;

  async open(): Reply<"open"> {
    await this.#withStep(async (step) => {
      const { pause } = step.monitor;
      await registerLinks(step);
      await publish(step, { pause: pause === null ? null : { why: pause, until: Date.now() }, hasFailed: false });
    });
  }

  async advance(): Reply<"advance"> {
    await this.#withStep(advance);
  }

  async create(...[{ links, awaitsProof }]: Args<"create">): Reply<"create"> {
    await this.#change((step) => {
      changeProgress(step.db, { awaitsProof });
      step.db.transaction(() => editList(step.db, sourceOf(step), links, [], step.monitor.createdAt));
    });
  }

  applySettings(...[changed]: Args<"applySettings">): Reply<"applySettings"> {
    return this.#change((step) => applySettings(step, changed));
  }

  requestRun(): Reply<"requestRun"> {
    return this.#change(requestRun);
  }

  editList(...[edit]: Args<"editList">): Reply<"editList"> {
    return this.#change((step) => changeList(step, edit));
  }

  editDocuments(...[edit]: Args<"editDocuments">): Reply<"editDocuments"> {
    return this.#change((step) => changeDocuments(step, edit));
  }

  dismiss(...[urls, dismissal]: Args<"dismiss">): Reply<"dismiss"> {
    return this.#change((step) => dismiss(step, urls, dismissal));
  }

  recheck(urls: string[]): Reply<"recheck"> {
    return this.#change((step) => recheck(step, urls));
  }

  async listLinks(...[query]: Args<"listLinks">): Reply<"listLinks"> {
    return listLinks(this.#db, query);
  }

  async findLink(url: string): Reply<"findLink"> {
    return findLink(this.#db, url);
  }

  async findDocument(id: string): Reply<"findDocument"> {
    const page = findDocument(this.#db, id);
    return page ? viewPage(this.#db, page) : null;
  }

  async listPlaces(...[url, range]: Args<"listPlaces">): Reply<"listPlaces"> {
    return listPlaces(this.#db, url, range);
  }

  async listPages(...[query]: Args<"listPages">): Reply<"listPages"> {
    return listPages(this.#db, query);
  }

  async listEvents(...[range]: Args<"listEvents">): Reply<"listEvents"> {
    return listEvents(this.#db, range);
  }

  async listNews(...[query]: Args<"listNews">): Reply<"listNews"> {
    return listNews(this.#db, query, Date.now());
  }

  get #db(): ObjectDb {
    this.#opened ??= openObjectDb(this.ctx.storage, MONITOR_SCHEMA);
    return this.#opened;
  }

  /** Once the change is stored it has succeeded, since cron takes the step after it if this one fails. */
  async #change<Value>(change: (step: Step) => Value | Promise<Value>): Promise<Value> {
    const done = await this.#withStep(async (step) => {
      const value = await change(step);
      await advance(step).catch((error: unknown) => this.#tryAgainSoon(error));
      return { value };
    });
    if (!done) throw new Error("The monitor has been deleted.");
    return done.value;
  }

  /** Null if the monitor is deleted, or is not all taken over from release 0.1.0 yet. */
  #withStep<Value>(work: (step: Step) => Promise<Value>): Promise<Value | null> {
    const { env } = this;
    const id = nameOf(this.ctx);
    return this.#inTurn(async () => {
      try {
        const settings = await loadSettings(env, id);
        if (!settings) await this.#deleteStorage();
        const step = settings && { env, db: this.#db, ...settings };
        if (step?.monitor.isDeleted) await purgeSome(step, () => this.#deleteStorage());
        else if (step && (await importSome(step))) return await work(step);
        else if (step) await advanceSoon(env, [id]);
        return null;
      } catch (error) {
        await this.#tryAgainSoon(null);
        throw error;
      }
    });
  }

  async #tryAgainSoon(error: unknown): Promise<void> {
    const monitor = nameOf(this.ctx);
    if (error) logError("monitor-step-failed", error, { monitor });
    // If this fails too, the time that the step began with still stands.
    await Promise.allSettled([wakeBy(this.env.DB, monitor, Date.now())]);
  }

  async #deleteStorage(): Promise<void> {
    this.#opened = null;
    await this.ctx.storage.deleteAll();
  }
}
