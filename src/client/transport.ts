import { DoorknockError, toError } from "./error.ts";

export interface ClientOptions {
  /** The service's address, such as `https://links.example.org`. */
  url: string;
  /** An API key. The routes under `admin` take the admin token instead. */
  key: string;
  /** How often a request is sent again after a passing failure. By default 2, and 8 once the service has answered. */
  maxRetries?: number;
  /** For one attempt. Two minutes by default. */
  timeoutMs?: number;
}

export interface RequestOptions {
  signal?: AbortSignal;
  /** Every POST gets a new one by default. Give your own to make a repeat safe across restarts of your program. */
  idempotencyKey?: string;
  headers?: Record<string, string>;
}

/** What is left of the account's quotas. */
export interface Quota {
  dailyLimit: number;
  dailyRemaining: number;
  storedRemaining: number;
}

interface Page {
  items: unknown[];
  next?: string | null;
}

/** Await it for the first page, or iterate over it for the items of all pages. */
export interface Listing<Of extends Page> extends Promise<Of>, AsyncIterable<Of["items"][number]> {
  /** The items of all pages. */
  all(): Promise<Of["items"]>;
}

/** An operation, with the ids for its path. */
export interface Call {
  method: string;
  path: string;
  ids: (string | number)[];
  /** For an operation with a body: those of its parameters that go in the query instead. */
  query?: string[];
  reply: "json" | "file" | "nothing";
}

/** Proxies commonly give up on a request after a minute. */
export const WAIT_SECONDS = 25;
/** A wrong address should be told quickly, but long work should outlast a hiccup. */
const RETRIES = { atFirst: 2, later: 8 };
const PAUSES_MS = [100, 1000, 1000, 1000, 2000, 4000, 8000, 15_000];
const PASSING_STATUSES = [null, 500, 502, 503, 504];

/** Sends requests, and repeats those that fail for a passing cause. No repeat does anything twice. */
export class Transport {
  readonly url: string;
  /** As of the latest reply. Null before the first. */
  quota: Quota | null = null;
  readonly #options: ClientOptions;
  #hasAnswered = false;

  constructor(options: ClientOptions) {
    const { url, key } = options;
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
      throw new TypeError(`url: give the service's address, such as https://links.example.org, not "${url}".`);
    }
    if (!/^[!-~]+$/.test(key?.trim() ?? "")) throw new TypeError("key: give an API key, such as dk_….");
    this.url = url.trim().replace(/(\/v1)?\/*$/, "");
    this.#options = { ...options, key: key.trim() };
  }

  protected async call<Reply>(call: Call, params: object = {}, options: RequestOptions = {}): Promise<Reply> {
    const { signal, idempotencyKey = crypto.randomUUID() } = options;
    const { address, body } = encode(call, params);
    const headers = new Headers({
      authorization: `Bearer ${this.#options.key}`,
      ...(body !== undefined && { "content-type": "application/json" }),
      ...(call.method === "POST" && { "idempotency-key": idempotencyKey }),
      ...options.headers,
    });
    const retries = this.#options.maxRetries ?? (this.#hasAnswered ? RETRIES.later : RETRIES.atFirst);
    for (let attempt = 0; ; attempt++) {
      try {
        return (await this.#send(call, address, { headers, body, signal })) as Reply;
      } catch (error) {
        if (!(error instanceof DoorknockError)) throw error;
        // The attempt whose reply was lost has deleted it.
        if (attempt > 0 && call.method === "DELETE" && call.reply === "nothing" && error.code === "not-found") {
          return undefined as Reply;
        }
        const isPassing = PASSING_STATUSES.includes(error.status) || error.code === "idempotency-pending";
        if (!isPassing || attempt >= retries) throw error;
        const pauseMs = PAUSES_MS[Math.min(attempt, PAUSES_MS.length - 1)] ?? 0;
        // Clients that failed together must not come back together.
        await pause(pauseMs * (1 + Math.random() / 4), signal);
      }
    }
  }

  /** `isFollowed` is for a list whose next page may not exist yet, and is waited for. */
  protected list<Of extends Page>(
    { isFollowed, ...call }: Call & { isFollowed?: true },
    params: object = {},
    options?: RequestOptions,
  ): Listing<Of> {
    const first = this.call<Of>(call, params, options);
    const after = (cursor: string): Promise<Of> =>
      this.call(call, { ...params, cursor, ...(isFollowed && { wait: WAIT_SECONDS }) }, options);
    async function* items(): AsyncGenerator<unknown> {
      for (let page = await first; ; page = await after(page.next)) {
        yield* page.items;
        if (!page.next) return;
      }
    }
    return Object.assign(first, { [Symbol.asyncIterator]: items, all: () => Array.fromAsync(items()) }) as Listing<Of>;
  }

  async #send(call: Call, address: string, { signal, ...init }: RequestInit): Promise<unknown> {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(new Error("it took too long")), this.#options.timeoutMs ?? 120_000);
    try {
      const response = await fetch(this.url + address, {
        ...init,
        method: call.method,
        // The key must not follow a redirect.
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal,
      });
      this.#note(response);
      if (response.ok && call.reply === "file") return response;
      const json = parseJson(await response.text());
      if (response.status === 204 || (response.ok && json !== undefined)) return json;
      throw toError(this.url, response, json);
    } catch (error) {
      if (error instanceof DoorknockError || signal?.aborted) throw error;
      const { message, code } = Object((error as Error).cause ?? error);
      throw new DoorknockError(`No answer from ${this.url}: ${message || code}`, { status: null, cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  #note({ ok, headers }: Response): void {
    this.#hasAnswered ||= ok;
    if (!headers.has("quota-daily-limit")) return;
    this.quota = {
      dailyLimit: Number(headers.get("quota-daily-limit")),
      dailyRemaining: Number(headers.get("quota-daily-remaining")),
      storedRemaining: Number(headers.get("quota-stored-remaining")),
    };
  }
}

/** Rejects with the signal's reason as soon as that is aborted. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

function encode({ path, ids, query }: Call, params: object): { address: string; body: string | undefined } {
  const steps = ids.map(toStep);
  const given = Object.entries(params).filter(([, value]) => value != null);
  const isInQuery = ([name]: [string, unknown]): boolean => query?.includes(name) ?? true;
  const search = new URLSearchParams(
    given.filter(isInQuery).map(([name, value]): [string, string] => [name, String(value)]),
  );
  return {
    address: path.replace(/\{\w+\}/g, () => steps.shift() ?? "") + (search.size > 0 ? `?${search}` : ""),
    body: query && JSON.stringify(Object.fromEntries(given.filter((entry) => !isInQuery(entry)))),
  };
}

/** An id such as `..` would lead to another route, however it is escaped. */
function toStep(id: string | number): string {
  if (id == null || /^\.{0,2}$/.test(String(id))) throw new TypeError(`"${id}" cannot be an id.`);
  return encodeURIComponent(id);
}

function parseJson(text: string): object | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
