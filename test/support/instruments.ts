// Wraps the real bindings. They count what Cloudflare bills, enforce the limits that local workerd does not,
// and fail on request.

import { AsyncLocalStorage } from "node:async_hooks";

export const controls = {
  /** A request to a site throws this, as the runtime does when the Worker reaches a limit. */
  fetchError: "",
  mailFails: false,
  /** The `code` of the error with which it fails. */
  mailErrorCode: "E_INTERNAL_SERVER_ERROR",
  d1Fails: false,
  /** The share of messages that are dropped, of those that are sent twice, and of those that come a second late. */
  unreliability: 0,
  seed: 1,
  /** A query that holds this text throws, and so does the message that led to it. */
  poison: "",
  /** Calls to objects whose binding and name begin like this throw, such as `GATES site1.test`. */
  unreachable: "",
  alarms: "once" as "once" | "twice" | "never",
};

export const meter = {
  d1RowsWritten: 0,
  d1RowsRead: 0,
  objectRowsWritten: 0,
  objectRequests: 0,
  objectMs: 0,
  queueOperations: 0,
  objectRowsRead: 0,
  /** The D1 queries that gates have made. */
  gateQueries: 0,
  /** By name: the objects that have storage. */
  objectsWithStorage: {} as Record<string, boolean>,
  /** By binding: the location hint of the last call. */
  locationHints: {} as Record<string, string | undefined>,
  brokenLimits: [] as string[],
};

export const sentMails = [];

const PLATFORM = {
  "bound parameters": 100,
  "bytes a statement": 100_000,
  "bytes a value": 2_000_000,
  "queries an invocation": 1000,
  "subrequests an invocation": 10_000,
  "bytes a message": 128_000,
  "messages a batch": 100,
  "bytes a batch": 256_000,
  "connections awaiting headers": 6,
};

function limit(name: keyof typeof PLATFORM, amount: number) {
  if (amount <= PLATFORM[name]) return;
  meter.brokenLimits.push(`${amount} ${name}`);
  throw new Error(`Cloudflare allows ${PLATFORM[name]} ${name}, not ${amount}.`);
}

const bytesOf = (text: string) => new TextEncoder().encode(text).length;

function isUnlucky() {
  controls.seed = (controls.seed * 48271) % 2147483647;
  return controls.seed / 2147483647 < controls.unreliability;
}

/** The counts of the invocation or object whose code is running. */
const running = new AsyncLocalStorage<ReturnType<typeof unused>>();
const unused = () => ({ queries: 0, subrequests: 0, awaitingHeaders: 0 });

/** Runs a handler as one invocation, whose bindings and fetches count together. */
export function invoke(env, handler) {
  const used = unused();
  return running.run(used, () => handler(instrument(env, "", used)));
}

const realFetch = globalThis.fetch;
globalThis.fetch = async (input, init) => {
  const used = running.getStore() ?? unused();
  limit("subrequests an invocation", ++used.subrequests);
  if (controls.fetchError && init?.redirect === "manual") throw new Error(controls.fetchError);
  // Cloudflare would hold a further one back, while its time ran.
  limit("connections awaiting headers", used.awaitingHeaders + 1);
  used.awaitingHeaders++;
  return realFetch(input, init).finally(() => used.awaitingHeaders--);
};

const NAMESPACES = ["CHECKS", "GATES", "MONITORS", "STOP_SWITCHES", "TASKS"];

/** By object: those that it has called. */
const calls = new Map<string, Set<string>>();

/** On Cloudflare, objects that call each other deepen one call chain until it fails. */
function noteCall(from: string, to: string) {
  const reached = new Set([to]);
  for (const object of reached) for (const next of calls.get(object) ?? []) reached.add(next);
  if (reached.has(from)) {
    meter.brokenLimits.push(`a cycle of calls through ${from} and ${to}`);
    throw new Error(`${from} must not call ${to}, whose calls lead back to it.`);
  }
  calls.set(from, (calls.get(from) ?? new Set()).add(to));
}

function namespace(env, binding, self, call) {
  const method =
    (name, method) =>
    async (...args) => {
      const object = `${binding} ${name}`;
      call();
      meter.objectRequests++;
      if (self) noteCall(self, object);
      if (controls.unreachable && object.startsWith(controls.unreachable)) throw new Error("Network connection lost.");
      return env[binding].getByName(name)[method](...args);
    };
  return {
    getByName(name, options) {
      meter.locationHints[binding] = options?.locationHint;
      return new Proxy({}, { get: (_, key) => (key === "then" ? undefined : method(name, key)) });
    },
  };
}

/** The bindings for one invocation, or for the object `self`, whose calls count towards the newest event that entered it. */
function instrument(env, self, used) {
  const call = (queries = 0) => {
    used.queries += queries;
    if (self.startsWith("GATES")) meter.gateQueries += queries;
    limit("queries an invocation", used.queries);
    limit("subrequests an invocation", ++used.subrequests);
  };
  return {
    ...env,
    ...Object.fromEntries(NAMESPACES.map((binding) => [binding, namespace(env, binding, self, call)])),
    DB: database(env.DB, call),
    WORK: queue(env.WORK, call),
    EMAIL: {
      async send(mail) {
        if (controls.mailFails)
          throw Object.assign(new Error("The mail was not sent."), { code: controls.mailErrorCode });
        const result = await env.EMAIL.send(mail);
        sentMails.push(mail);
        return result;
      },
    },
  };
}

function checkStatement(sql, values) {
  limit("bytes a statement", bytesOf(sql));
  limit("bound parameters", values.length);
  for (const value of values)
    limit("bytes a value", typeof value === "string" ? bytesOf(value) : (value?.byteLength ?? 0));
}

function database(db, call) {
  async function batch(statements) {
    call(statements.length);
    for (const { sql, values } of statements) {
      checkStatement(sql, values);
      const isPoisoned = controls.poison && values.some((value) => String(value).includes(controls.poison));
      if (isPoisoned && /^select/i.test(sql)) throw new Error("Poisoned.");
    }
    if (controls.d1Fails) throw new Error("D1_ERROR: Network connection lost.");
    const results = await db.batch(statements.map(({ sql, values }) => db.prepare(sql).bind(...values)));
    for (const { meta } of results) {
      meter.d1RowsWritten += meta.rows_written;
      meter.d1RowsRead += meta.rows_read;
    }
    return results;
  }
  function statement(sql, values = []) {
    const all = async () => (await batch([{ sql, values }]))[0];
    const first = async (column) => {
      const [row] = (await all()).results;
      return (column === undefined ? row : row?.[column]) ?? null;
    };
    const raw = async () => (await all()).results.map(Object.values);
    return { sql, values, all, run: all, first, raw, bind: (...bound) => statement(sql, bound) };
  }
  return { prepare: (sql) => statement(sql), batch };
}

function queue(real, call) {
  async function sendBatch(messages) {
    call();
    const sizes = messages.map(({ body }) => bytesOf(JSON.stringify(body)));
    limit("messages a batch", messages.length);
    limit(
      "bytes a batch",
      sizes.reduce((sum, size) => sum + size, 0),
    );
    for (const size of sizes) {
      limit("bytes a message", size);
      // Written, read and deleted, for each 64 KB.
      meter.queueOperations += 3 * Math.ceil((size + 100) / 64_000);
    }
    const fated = messages
      .filter(() => !isUnlucky())
      .flatMap((message) => (isUnlucky() ? [message, message] : [message]))
      .map((message) => (isUnlucky() ? { ...message, delaySeconds: 1 } : message));
    if (controls.unreliability === 0) await real.sendBatch(messages);
    else for (const message of fated) await real.sendBatch([message]);
  }
  return { sendBatch, send: (body, options) => sendBatch([{ body, ...options }]) };
}

/** An object's class, with instrumented bindings and storage, and with doors for tests. */
export function instrumentClass(Real, binding) {
  class Instrumented extends Real {
    constructor(ctx, env) {
      const used = unused();
      meterStorage(ctx);
      const whileBusy = meterDuration(ctx);
      super(ctx, instrument(env, `${binding} ${ctx.id.name}`, used));
      this.enter = (work) => {
        Object.assign(used, { queries: 0, subrequests: 0 });
        return whileBusy(running.run(used, work));
      };
    }

    async alarm() {
      meter.objectRequests++;
      for (let count = 0; count < { never: 0, once: 1, twice: 2 }[controls.alarms]; count++) {
        await this.enter(() => super.alarm());
      }
    }

    sql(sql, values) {
      return this.ctx.storage.sql.exec(sql, ...values).toArray();
    }

    size() {
      return this.ctx.storage.sql.databaseSize;
    }

    /** Loses its memory, as in a deploy. */
    reset() {
      this.ctx.abort("Reset by a test.");
    }

    fireAlarm() {
      return this.enter(() => super.alarm());
    }
  }
  for (const name of Object.getOwnPropertyNames(Real.prototype)) {
    if (Object.hasOwn(Instrumented.prototype, name)) continue;
    Instrumented.prototype[name] = function (...args) {
      return this.enter(async () => Real.prototype[name].apply(this, args));
    };
  }
  return Instrumented;
}

function after(owner, method, note) {
  const real = owner[method].bind(owner);
  owner[method] = (...args) => {
    const result = real(...args);
    note(result, ...args);
    return result;
  };
}

function meterStorage({ storage, id }) {
  const noteRows = (rows) => {
    meter.objectRowsWritten += rows;
    if (rows > 0) meter.objectsWithStorage[id.name] = true;
  };
  after(storage.kv, "put", (_, key, value) => {
    limit("bytes a value", bytesOf(key + JSON.stringify(value)));
    noteRows(1);
  });
  after(storage, "setAlarm", () => noteRows(1));
  after(storage, "deleteAll", () => delete meter.objectsWithStorage[id.name]);
  after(storage.sql, "exec", (cursor, sql, ...values) => {
    checkStatement(sql, values);
    // A cursor's counts are whole once it has been read, which its caller does before anything else can run.
    queueMicrotask(() => {
      noteRows(cursor.rowsWritten);
      meter.objectRowsRead += cursor.rowsRead;
    });
  });
}

/** Counts the time for which an object has work, which is what its duration is billed by. */
function meterDuration(ctx) {
  let [busy, since] = [0, 0];
  const whileBusy = (work) => {
    if (busy++ === 0) since = performance.now();
    return work.finally(() => {
      if (--busy === 0) meter.objectMs += performance.now() - since;
    });
  };
  after(ctx, "waitUntil", (_, work) => whileBusy(work));
  return whileBusy;
}
