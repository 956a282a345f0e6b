import { hostAndParents } from "./address.ts";

/** A scope is `example.org` for that host alone, or `.example.org` for the host and all under it. */
function scopesCovering(host: string): string[] {
  return [host, ...hostAndParents(host).map((name) => `.${name}`)];
}

export function isInScope(host: string, scopes: readonly string[]): boolean {
  return scopes.length > 0 && scopesCovering(host).some((scope) => scopes.includes(scope));
}

/** The do-not-crawl state of one registrable domain. */
export interface Listings {
  /** Hosts. Each covers its subdomains. */
  listed: string[];
  /** Scopes that stay open, pending review, although a listing covers them. */
  spared: string[];
}

/** The entry nearest to the host decides, and sparing wins a tie. */
export function isListed(host: string, { listed, spared }: Listings): boolean {
  for (const scope of scopesCovering(host)) {
    if (spared.includes(scope)) return false;
    if (scope.startsWith(".") && listed.includes(scope.slice(1))) return true;
  }
  return false;
}
