import { fragmentOf, withoutFragment } from "../rules/address/address.ts";
import { isExcluded } from "../rules/address/excludes.ts";
import { AnchorReader } from "../rules/extraction/read-anchors.ts";
import { judgeFragment } from "../rules/verdict/fragments.ts";
import type { Finding } from "../rules/verdict/reasons.ts";
import type { NewLink } from "./check.ts";

/** A document that the caller sent. Its own address is never requested, since it may not be published yet. */
export interface Draft {
  kind: "document";
  target: string;
  links: NewLink[];
}

/** Judges the links into the document itself by its own anchors. */
export function toDraft({ url, html }: { url: string; html: string }, links: NewLink[], exclude: string[]): Draft {
  const reader = new AnchorReader("UTF-8");
  reader.write(new TextEncoder().encode(html));
  const anchors = reader.anchors();
  const judge = (link: string): Finding | undefined => {
    if (withoutFragment(link) !== url || isExcluded(link, exclude)) return undefined;
    return (anchors && judgeFragment(fragmentOf(link), anchors)) ?? { reason: "ok" };
  };
  return {
    kind: "document",
    target: url,
    links: placedOn("", links).map((link) => ({ ...link, finding: judge(link.url) })),
  };
}

/** A draft's links travel without its address, which would be copied for each of their places. */
export function placedOn(page: string, links: NewLink[]): NewLink[] {
  return links.map((link) => ({ ...link, sources: link.sources?.map((source) => ({ ...source, page })) }));
}
