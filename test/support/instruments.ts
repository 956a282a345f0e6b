// Wraps the real bindings. They count what Cloudflare bills, enforce the limits that local workerd does not,
// and fail on request.

export const controls = {
  mailFails: false,
  /** The `code` of the error with which it fails. */
  mailErrorCode: "E_INTERNAL_SERVER_ERROR",
  d1Fails: false,
  /** The share of messages that are dropped, of those that are sent twice, and of those that come a second late. */
  unreliability: 0,
  seed: 1,
  /** A query that holds this text throws, and so does the message that led to it. */
  poison: "",
  alarms: "once" as "once" | "twice" | "never",
};

export const meter = {
  d1RowsWritten: 0,
  d1RowsRead: 0,
  objectRowsWritten: 0,
  objectRequests: 0,
  objectMs: 0,
  queueOperations: 0,
  /** By host: whether its gate has storage. */
  gatesWithStorage: {} as Record<string, boolean>,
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

/** The bindings for one invocation. An object's work spans many invocations, so its calls are not counted. */
export function instrument(env, { isObject = false } = {}) {
  const used = { queries: 0, subrequests: 0 };
  const call = (queries = 0) => {
    if (isObject) return;
    used.queries += queries;
    limit("queries an invocation", used.queries);
    limit("subrequests an invocation", ++used.subrequests);
  };
  return {
    ...env,
    DB: database(env.DB, call),
    WORK: queue(env.WORK, call),
    RESULTS: queue(env.RESULTS, call),
    GATES: {
      getByName(name) {
        call();
        meter.objectRequests++;
        return env.GATES.getByName(name);
      },
    },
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

function database(db, call) {
  async function batch(statements) {
    call(statements.length);
    for (const { sql, values } of statements) {
      limit("bytes a statement", bytesOf(sql));
      limit("bound parameters", values.length);
      for (const value of values.filter((one) => typeof one === "string")) {
        limit("bytes a value", bytesOf(value));
        if (controls.poison && value.includes(controls.poison) && sql.startsWith("SELECT"))
          throw new Error("Poisoned.");
      }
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

/** Counts an object's stored rows, and the time for which it has work, which is what its duration is billed by. */
export function instrumentObject(ctx) {
  const { storage } = ctx;
  const after = (owner, method, note) => {
    const real = owner[method].bind(owner);
    owner[method] = (...args) => {
      note(...args);
      return real(...args);
    };
  };
  const noteRow = () => {
    meter.objectRowsWritten++;
    meter.gatesWithStorage[ctx.id.name] = true;
  };
  after(storage.kv, "put", noteRow);
  after(storage, "setAlarm", noteRow);
  after(storage, "deleteAll", () => delete meter.gatesWithStorage[ctx.id.name]);

  let [busy, since] = [0, 0];
  const whileBusy = (work) => {
    if (busy++ === 0) since = performance.now();
    return work.finally(() => {
      if (--busy === 0) meter.objectMs += performance.now() - since;
    });
  };
  after(ctx, "waitUntil", whileBusy);
  return whileBusy;
}
