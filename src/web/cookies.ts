import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { SECOND_MS } from "../rules/limits.ts";

/** A cookie that no script reads, and that over https no other host of the domain can set. */
export class Cookie {
  readonly #name: string;
  readonly #lastsMs: number;

  constructor(name: string, lastsMs: number) {
    this.#name = name;
    this.#lastsMs = lastsMs;
  }

  read(c: Context): string | undefined {
    return getCookie(c, this.#name, prefixOf(c));
  }

  write(c: Context, value: string): void {
    const maxAge = this.#lastsMs / SECOND_MS;
    setCookie(c, this.#name, value, { prefix: prefixOf(c), httpOnly: true, sameSite: "Lax", maxAge });
  }

  clear(c: Context): void {
    deleteCookie(c, this.#name, { prefix: prefixOf(c) });
  }
}

function prefixOf(c: Context): "host" | undefined {
  return c.req.url.startsWith("https:") ? "host" : undefined;
}
