import type { JSX } from "hono/jsx/jsx-runtime";
import { parseAddress } from "../rules/address/address.ts";

/** Somebody else's URL. Only http and https become links: anything else, `javascript:` above all, stays text. */
export function OutsideLink({ url }: { url: string }): JSX.Element {
  if (parseAddress(url) === null) return <span class="url">{url}</span>;
  return (
    <a class="url" href={new URL(url).href} rel="nofollow noreferrer ugc">
      {url}
    </a>
  );
}

export function MailLink({ address }: { address: string }): JSX.Element {
  return <a href={`mailto:${address}`}>{address}</a>;
}
