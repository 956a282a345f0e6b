/** Parsers of option values, for commander. Each says what it wants when it refuses. */

import { InvalidArgumentError } from "commander";

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\s*\d+\s*$/.test(text) ? Number(text) : Number.NaN;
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

/** For an option that may be repeated, or hold several values with commas between. */
export function listOf<Value>(parse: (text: string) => Value): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, ...text.split(",").map(parse)];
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
