import { hostAndParents, isAtOrUnder } from "../rules/address/address.ts";
import { isInScope, type Listings } from "../rules/address/scopes.ts";

const SCOPES_NAMED = 10;

/** Lists a host and its subdomains, but for the scopes that it spares. No entry can weaken another. */
export interface Entry {
  host: string;
  spared: string[];
}

/** Makes the test of whether any of the entries lists a host. */
export function listedBy(entries: Entry[]): (host: string) => boolean {
  const byHost = Map.groupBy(entries, (entry) => entry.host);
  return (host) =>
    hostAndParents(host).some((name) => byHost.get(name)?.some(({ spared }) => !isInScope(host, spared)));
}

/** The entry that a report of `host` makes. Null when all that it would cover lies in a guarded scope. */
export function entryFor(host: string, guarded: string[]): Entry | null {
  if (isInScope(anyUnder(host), guarded)) return null;
  return { host, spared: [...new Set(guarded)].filter((scope) => isAtOrUnder(hostIn(scope), host)).sort() };
}

/** The scopes that a report of `host` asks for and that `entries`, its own among them, leave open. */
export function scopesLeftOpen(host: string, entries: Entry[]): string[] {
  const isListed = listedBy(entries);
  if (!isListed(anyUnder(host))) return [`.${host}`];
  const named = [host, ...namesIn(entries).filter((name) => name.endsWith(`.${host}`))];
  return named.flatMap((name) => openScopeAt(name, isListed));
}

/** Whether a report has listed nothing at all. */
export function isWhollyHeld({ host, held }: { host: string; held: string[] }): boolean {
  return held.includes(`.${host}`);
}

/** The same list in the form that a gate holds, where the nearest name decides. */
export function toListings(entries: Entry[]): Listings {
  const isListed = listedBy(entries);
  const names = namesIn(entries);
  return {
    listed: names.filter((name) => isListed(anyUnder(name))),
    spared: names.flatMap((name) => openScopeAt(name, isListed)),
  };
}

/** Scopes in words, for mail and the terminal. */
export function describeScopes(scopes: string[]): string {
  const named = scopes
    .slice(0, SCOPES_NAMED)
    .map((one) => (one.startsWith(".") ? `${hostIn(one)} with subdomains` : one));
  return named.concat(scopes.length > SCOPES_NAMED ? `${scopes.length - SCOPES_NAMED} more` : []).join(", ");
}

function openScopeAt(name: string, isListed: (host: string) => boolean): string[] {
  if (isListed(name)) return [];
  return [isListed(anyUnder(name)) ? name : `.${name}`];
}

function namesIn(entries: Entry[]): string[] {
  return [...new Set(entries.flatMap(({ host, spared }) => [host, ...spared.map(hostIn)]))];
}

function hostIn(scope: string): string {
  return scope.replace(/^\./, "");
}

/** Stands for those subdomains of `host` that nothing names. */
function anyUnder(host: string): string {
  return `*.${host}`;
}
