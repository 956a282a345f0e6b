/** A client of MediaWiki's action API. It keeps the login, and waits for as long as the wiki asks it to. */

import { setTimeout as sleep } from "node:timers/promises";
import withCookies from "fetch-cookie";
import { MINUTE_MS, SECOND_MS } from "../../../src/rules/limits.ts";
import { readRetryAfterMs } from "../../../src/rules/verdict/retry-after.ts";

/** A list is sent as the API's multiple values. `false` and `undefined` are left out. */
export type Params = Record<string, string | number | boolean | undefined | readonly (string | number)[]>;

/** Five minutes of lag or silence, at the usual pause between tries. */
const MOST_TRIES = 60;
const PAUSE_MS = 5 * SECOND_MS;
/** A longer request is a POST. */
const MOST_QUERY_CHARACTERS = 2000;
const PASSING = ["maxlag", "readonly", "ratelimited"];

export class WikiError extends Error {
  /** The API's, or else `http` or `not-json`. */
  readonly code: string;
  /** How long to wait before the request is sent again. Undefined if that would not help. */
  readonly waitMs: number | undefined;

  constructor(code: string, info: string, waitMs?: number) {
    super(`${code}: ${info}`);
    this.code = code;
    this.waitMs = waitMs;
  }
}

export interface ClientOptions {
  api: string;
  userAgent: string;
  maxlag: number;
  login?: { user: string; password: string };
  say(message: string): void;
}

export class WikiClient {
  readonly #options: ClientOptions;
  readonly #fetch = withCookies(fetch);
  #hasAnswered = false;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  async logIn(): Promise<void> {
    const { login } = this.#options;
    if (!login) return;
    const anonymous = { assert: false, maxlag: false };
    const { tokens } = await this.query<{ tokens: { logintoken: string } }>({
      meta: "tokens",
      type: "login",
      ...anonymous,
    });
    const fields = { lgname: login.user, lgpassword: login.password, lgtoken: tokens.logintoken, ...anonymous };
    const reply = await this.request<{ login: { result: string; reason?: string } }>({ action: "login", ...fields });
    const { result, reason = result } = reply.login;
    if (result !== "Success") throw new Error(`the login as ${login.user} was refused. ${reason}`);
  }

  /** For a request that may be repeated. */
  async request<T>(params: Params): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.send<T>(params);
      } catch (error) {
        if (!(error instanceof WikiError) || tries === MOST_TRIES) throw error;
        // A login lapses during a long run.
        if (error.code === "assertuserfailed" && tries === 1) await this.logIn();
        else await this.waitOut(error);
      }
    }
  }

  async query<T>(params: Params): Promise<T> {
    return (await this.request<{ query: T }>({ action: "query", ...params })).query;
  }

  /** Each part of a query's result. */
  async *continued<T>(params: Params): AsyncGenerator<T> {
    for (let next: Params | undefined = {}; next; ) {
      const reply: { query: T; continue?: Params } = await this.request({ action: "query", ...params, ...next });
      yield reply.query;
      next = reply.continue;
    }
  }

  /** Throws the error if waiting would not help. */
  async waitOut(error: WikiError): Promise<void> {
    if (error.waitMs === undefined) throw error;
    this.#options.say(`Waiting ${Math.ceil(error.waitMs / SECOND_MS)} s after ${error.message}`);
    await sleep(error.waitMs);
  }

  /** Sends the request once. */
  async send<T>(params: Params): Promise<T> {
    // A wrong address should fail at once.
    const outageMs = this.#hasAnswered ? PAUSE_MS : undefined;
    const { status, headers, text } = await this.#exchange(params).catch((error: Error) => {
      const cause = (error.cause ?? error) as NodeJS.ErrnoException;
      throw new WikiError("http", cause.message || String(cause.code), outageMs);
    });
    const askedMs = readRetryAfterMs(status, headers, Date.now()) ?? Number(headers.get("retry-after")) * SECOND_MS;
    if (status === 429) throw new WikiError("http", "status 429, too many requests", askedMs || PAUSE_MS);
    if (status >= 500) throw new WikiError("http", `status ${status}`, askedMs || outageMs);
    const reply = parseReply(text);
    if (!reply) throw new WikiError("not-json", `the wiki answered with status ${status}, and not as its API does`);
    this.#hasAnswered = true;
    if (!reply.error) return reply as T;
    const { code, info } = reply.error;
    const pauseMs = code === "ratelimited" ? MINUTE_MS : PAUSE_MS;
    throw new WikiError(code, info, PASSING.includes(code) ? askedMs || pauseMs : undefined);
  }

  async #exchange(params: Params): Promise<{ status: number; headers: Headers; text: string }> {
    const { api, userAgent, maxlag, login } = this.#options;
    const body = encoded({ format: "json", formatversion: 2, maxlag, assert: login && "user", ...params });
    const isPost = params.action === "login" || params.action === "edit" || `${body}`.length > MOST_QUERY_CHARACTERS;
    const reply = await this.#fetch(isPost ? api : Object.assign(new URL(api), { search: body }).href, {
      ...(isPost && { method: "POST", body }),
      headers: { "user-agent": userAgent },
      signal: AbortSignal.timeout(2 * MINUTE_MS),
    });
    return { status: reply.status, headers: reply.headers, text: await reply.text() };
  }
}

function encoded(params: Params): URLSearchParams {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== false);
  return new URLSearchParams(given.map(([name, value]): [string, string] => [name, [value].flat().join("|")]));
}

function parseReply(text: string): { error?: { code: string; info: string } } | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
