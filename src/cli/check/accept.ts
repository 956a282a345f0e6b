import { InvalidArgumentError } from "commander";
import type { LinkView } from "../../contract/checks.ts";
import { REASONS } from "../../rules/verdict/reasons.ts";

export interface StatusRange {
  first: number;
  last: number;
}

/** `429` or `500-504`, or a range as lychee writes it: `500..=504`, `500..505`, `500..`. */
export function statusRange(text: string): StatusRange {
  const [whole, from, sign, to] = /^([1-9]\d\d)?(?:(-|\.\.=?)([1-9]\d\d)?)?$/.exec(text.replace(/\s/g, "")) ?? [];
  const first = Number(from ?? 100);
  const last = to ? Number(to) - (sign === ".." ? 1 : 0) : sign ? 999 : first;
  if (whole && (from || to) && first <= last) return { first, last };
  throw new InvalidArgumentError("Give statuses or ranges of them, such as 403,429,500-504.");
}

/** A link that fails with a 2xx does so for what its page shows, so the usual `--accept 200` must not pass it. */
export function withAccepted<Link extends LinkView>(link: Link, accepted: readonly StatusRange[]): Link {
  const { status, verdict } = link;
  if (status === null || status < 300 || verdict === "ok" || verdict === "skipped") return link;
  if (!accepted.some(({ first, last }) => status >= first && status <= last)) return link;
  const evidence = `You accept status ${status}.`;
  return { ...link, reason: "ok", ...REASONS.ok, evidence, suggestions: [], unsuggested: [] };
}
