/** Parsers of option values, for commander. Each says what it wants when it refuses. */

import { InvalidArgumentError } from "commander";
import { fromTyped, hostOf, parseAddress } from "../rules/address/address.ts";
import { looksLikeRegExp } from "../rules/address/excludes.ts";
import { isLoopback } from "../rules/address/guard.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../rules/limits.ts";

const UNITS_MS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

/** Also with commas between the thousands, as the command prints it. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\s*(\d+|\d{1,3}(,\d{3})+)\s*$/.test(text) ? Number(text.replaceAll(",", "")) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** In any letter case. */
export function oneOf<Word extends string>(words: readonly Word[]): (text: string) => Word {
  return (text) => {
    const word = words.find((candidate) => candidate === text.trim().toLowerCase());
    if (word === undefined) throw new InvalidArgumentError(`Give one of: ${words.join(", ")}.`);
    return word;
  };
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** For an option that may be repeated, or hold several values with commas between. */
export function listOf<Value>(parse: (text: string) => Value): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, ...text.split(",").map(parse)];
}

export function webAddress(text: string): string {
  const address = parseAddress(fromTyped(text));
  if (!address) throw new InvalidArgumentError("Give a web address, such as https://example.org/docs/.");
  return address.href;
}

/** `host` or `host:port`, also out of a pasted URL. */
export function hostAndPort(text: string): string {
  const typed = text.trim().replace(/^https?:\/\//i, "");
  // Under a scheme with no default port, `:80` stays.
  const port = URL.parse(`any://${typed}`)?.port;
  const host = URL.parse(`http://${typed}`)?.hostname;
  if (!host) throw new InvalidArgumentError("Give a host and its port, such as localhost:3000.");
  return port ? `${host}:${port}` : host;
}

export function loopbackHost(text: string): string {
  const host = hostAndPort(text);
  if (isLoopback(hostOf(`http://${host}`))) return host;
  throw new InvalidArgumentError("Only a server on this machine can be allowed, such as localhost:3000.");
}

/** Seconds, from such as `90`, `30m`, `12h` or `7d`. */
export function duration(text: string): number {
  const [, amount, unit] = /^(\d{1,8})\s*([smhd]?)$/.exec(text.trim().toLowerCase()) ?? [];
  if (amount === undefined) throw new InvalidArgumentError("Give seconds, or a time such as 30m, 12h or 7d.");
  return (Number(amount) * (UNITS_MS[unit ?? ""] ?? SECOND_MS)) / SECOND_MS;
}

/** For a repeatable option that takes patterns, in which a comma is just a comma. */
export function patterns(text: string, earlier: string[] = []): string[] {
  const pattern = text.trim();
  if (pattern === "" || looksLikeRegExp(pattern)) {
    throw new InvalidArgumentError("Give plain text with * for anything, not a regular expression.");
  }
  return [...earlier, pattern];
}
