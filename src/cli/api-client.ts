import { setTimeout as sleep } from "node:timers/promises";
import type { CheckView, LinkView, SUGGESTED_ON_REQUEST } from "../contract/checks.ts";
import type { LinkHealthView } from "../contract/monitors.ts";
import type { ProblemCode } from "../contract/problem.ts";
import { chunks } from "../platform/chunks.ts";
import { LIMITS, MINUTE_MS, SECOND_MS } from "../rules/limits.ts";
import type { Verdict } from "../rules/verdict/reasons.ts";
import type { Depth } from "../rules/verdict/result.ts";
import { minute } from "./layout.ts";

export interface CheckTerms {
  depth?: Depth;
  maxAge?: number;
  exclude?: string[];
  suggest?: (typeof SUGGESTED_ON_REQUEST)[number][];
  maxPages?: number;
}

export type CheckSubject =
  { page: string } | { site: string } | { urls: (string | { url: string; citedAt?: string })[] };
export type CheckRequest = CheckSubject & CheckTerms;

export interface Waiting {
  onProgress?(check: CheckView): void;
  /** Cancels the check, which is then returned in the state `cancelled`. */
  signal?: AbortSignal;
}

/** A wrong address should be told quickly, but a long check should outlast a hiccup. */
const RETRY_DELAYS_MS = { atFirst: [100, 1000], later: [100, 500, 1000, 1000, 2000, 4000, 8000, 15_000] };
/** For a request that names watched links. */
export const URLS_A_REQUEST = { count: LIMITS.urlsPerHealthQuery, size: 1_000_000 };
const TRANSIENT_STATUSES = [500, 502, 503, 504];
const POLL_MS = { least: 50, most: SECOND_MS };
const FREE_TURN_POLL_MS = 2 * SECOND_MS;
const LINKS_A_PAGE = 500;

/** A request that failed, in words for the user. */
export class ApiError extends Error {
  /** Null when no answer came. */
  readonly status: number | null;
  /** The kind of problem, if the API named one. */
  readonly code: ProblemCode | undefined;

  /** Which limit was reached. */
  readonly limit: string | undefined;

  constructor(message: string, status: number | null, code?: ProblemCode, limit?: string) {
    super(message);
    this.status = status;
    this.code = code;
    this.limit = limit;
  }
}

/** A client of Doorknock's API, deployed or embedded. */
export class ApiClient {
  readonly url: string;
  readonly #key: string;
  #delaysMs = RETRY_DELAYS_MS.atFirst;

  constructor(url: string, key: string) {
    this.url = url.replace(/\/+$/, "");
    this.#key = key;
  }

  /** Repeats after a passing failure, unless that could do something twice. A 204 gives undefined. */
  async request<T>(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<T> {
    const isRepeatable = method !== "POST" || "idempotency-key" in headers;
    for (const delayMs of isRepeatable ? this.#delaysMs : []) {
      try {
        return await this.#send<T>(method, path, body, headers);
      } catch (error) {
        if (!isTransient(error)) throw error;
        await sleep(delayMs);
      }
    }
    return this.#send<T>(method, path, body, headers);
  }

  /** For a POST that does no harm when it arrives twice. */
  postRepeatable<T>(path: string, body?: unknown): Promise<T> {
    return this.request<T>("POST", path, body, { "idempotency-key": crypto.randomUUID() });
  }

  /** Every item of a list that comes in `{items, next}` pages. `path` may have a query. */
  async *items<T>(path: string): AsyncGenerator<T> {
    let query = "";
    do {
      const { items, next } = await this.request<{ items: T[]; next?: string | null }>("GET", path + query);
      yield* items;
      query = next ? `${path.includes("?") ? "&" : "?"}cursor=${encodeURIComponent(next)}` : "";
    } while (query);
  }

  async list<T>(path: string): Promise<T[]> {
    const all: T[] = [];
    for await (const item of this.items<T>(path)) all.push(item);
    return all;
  }

  /** Returns the check's id. While the account runs as many checks as it may, this waits, until `signal` ends that. */
  async startCheck(request: CheckRequest, signal?: AbortSignal): Promise<string> {
    for (;;) {
      try {
        return (await this.postRepeatable<{ id: string }>("/v1/checks", request)).id;
      } catch (error) {
        if (!(error instanceof ApiError && error.limit === "running-checks")) throw error;
        await sleep(FREE_TURN_POLL_MS, undefined, { signal }).catch(() => Promise.reject(error));
      }
    }
  }

  /** Returns the check once it is no longer running, whatever became of it. */
  async waitForCheck(id: string, { onProgress, signal }: Waiting = {}): Promise<CheckView> {
    const startedAt = Date.now();
    while (!signal?.aborted) {
      const check = await this.request<CheckView>("GET", `/v1/checks/${id}`);
      if (check.state !== "running") return check;
      onProgress?.(check);
      // A short check is seen to end at once, and a long one is not asked about too often.
      await sleep(Math.min(POLL_MS.most, POLL_MS.least + (Date.now() - startedAt) / 30));
    }
    return this.postRepeatable<CheckView>(`/v1/checks/${id}/cancel`);
  }

  /** A check's links, in the order of their URLs. */
  links(id: string, verdicts: readonly Verdict[] = []): AsyncGenerator<LinkView> {
    return this.items<LinkView>(`/v1/checks/${id}/links?limit=${LINKS_A_PAGE}&verdict=${verdicts.join(",")}`);
  }

  /** Health is known only for links that one of the account's monitors watches. */
  async deadAmong(links: readonly string[]): Promise<Set<string>> {
    const dead = new Set<string>();
    for (const urls of chunks(links, URLS_A_REQUEST)) {
      const { items } = await this.postRepeatable<{ items: LinkHealthView[] }>("/v1/link-health", { urls });
      for (const { url, health } of items) if (health === "dead") dead.add(url);
    }
    return dead;
  }

  async #send<T>(method: string, path: string, body: unknown, headers: Record<string, string>): Promise<T> {
    const { status, text, location } = await fetch(this.url + path, {
      method,
      body: JSON.stringify(body),
      headers: {
        authorization: `Bearer ${this.#key}`,
        // Local workerd can drop an idle connection just as it is used again, and a POST cannot always be repeated.
        connection: "close",
        ...(body !== undefined && { "content-type": "application/json" }),
        ...headers,
      },
      redirect: "manual",
      signal: AbortSignal.timeout(2 * MINUTE_MS),
    })
      .then(async (reply) => ({
        status: reply.status,
        location: reply.headers.get("location"),
        text: await reply.text(),
      }))
      .catch((error: Error) => {
        const cause = (error.cause ?? error) as NodeJS.ErrnoException;
        throw new ApiError(`No answer from ${this.url}: ${cause.message || cause.code}`, null);
      });
    if (status < 300) this.#delaysMs = RETRY_DELAYS_MS.later;
    if (status === 204) return undefined as T;
    const json = parseObject(text);
    if (json && status < 300) return json as T;
    if (typeof json?.detail === "string") {
      const code = String(json.type).split(":").at(-1) as ProblemCode;
      throw new ApiError(describeProblem(json), status, code, json.limit as string | undefined);
    }
    const answer = location ? `a redirect to ${location}` : `status ${status}`;
    throw new ApiError(`${this.url} answered with ${answer}, and not as Doorknock's API does.`, status);
  }
}

function isTransient(error: unknown): boolean {
  return error instanceof ApiError && (error.status === null || TRANSIENT_STATUSES.includes(error.status));
}

function parseObject(text: string): Record<string, unknown> | null {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}

/** The title is left out: the detail says the same, and more exactly. */
function describeProblem({ detail, liftsAt }: Record<string, unknown>): string {
  return `${detail}${liftsAt ? ` Try again at ${minute(String(liftsAt))}.` : ""}`;
}
