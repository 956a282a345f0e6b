/** Decides what to do about a link, from its condition and from what its place provides for. */

import type { Copy } from "./addresses.ts";
import { linksOf } from "./citation.ts";
import type { Conventions } from "./conventions.ts";
import type { Mention } from "./mentions.ts";

/** What the service has found out about a link. */
export type Condition =
  /** `isInPlace` is false for a link that leads to some other page, such as the home page. */
  { is: "working"; isInPlace: boolean; twin?: string } | { is: "moved"; url: string } | { is: "dead" | "unreachable" };

export type Change = { mention: Mention } & (
  | { kind: "https" | "moved"; url: string }
  | { kind: "archive" | "unreachable"; copy: Copy }
  | { kind: "dead" | "alive" }
);

/** Either changes, or where a link stands that needs one and provides for none. */
export type Decision = Change[] | { leftAt: string };

/** Whether a copy is worth looking for. */
export function wantsCopy({ form, hasCopy }: Mention, condition: Condition): boolean {
  if (hasCopy || (condition.is !== "dead" && condition.is !== "unreachable")) return false;
  if (form.kind === "citation") return form.citation.family.archive_url.length > 0;
  return form.kind === "bracketed" || form.kind === "bare";
}

/** `copy` is undefined if none was wanted, or it is not known whether there is one. */
export function decide(
  mention: Mention,
  condition: Condition,
  copy: Copy | "none" | undefined,
  conventions: Conventions,
): Decision {
  const { hasCopy, status, isMarkedDead } = mention;
  const left = { leftAt: whereOf(mention) };
  // Readers are sent to the copy, and the address that it is of stays as it was.
  if (hasCopy && status !== "live") return [];

  if (condition.is === "working") {
    const isAlive = isMarkedDead && condition.isInPlace && !mention.isTagInDoubt && hasOwnMark(mention);
    if (!isAlive && (isMarkedDead || status === "dead")) return [];
    const changes: Change[] = isAlive ? [{ mention, kind: "alive" }] : [];
    if (!condition.twin) return changes;
    if (takesAddress(mention)) return [...changes, { mention, kind: "https", url: condition.twin }];
    return isAlive ? changes : left;
  }
  if (condition.is === "moved") return takesAddress(mention) ? [{ mention, kind: "moved", url: condition.url }] : left;

  const isDead = condition.is === "dead" || isMarkedDead || status === "dead";
  if (typeof copy === "object") return [{ mention, kind: isDead ? "archive" : "unreachable", copy }];
  if (copy === undefined && wantsCopy(mention, condition)) return [];
  if (condition.is === "unreachable") return hasCopy || copy === "none" ? [] : left;
  if (status === "live" || (!isMarkedDead && takesMark(mention, conventions))) return [{ mention, kind: "dead" }];
  return isMarkedDead ? [] : left;
}

/** Whether a dead link gets a mark where it stands. A citation's tag would speak for each of its links. */
export function takesMark({ form }: Mention, { templates }: Conventions): boolean {
  if (form.kind === "bracketed") return form.label.isPlain || !templates.dead_tag.includes("$label");
  if (form.kind !== "citation") return form.kind === "bare";
  const { family } = form.citation;
  const sources = linksOf(form.citation).filter(({ name }) => !family.other_url.includes(name));
  return family.dead_parameter.length > 0 || (family.takes_tag && sources.length === 1);
}

function takesAddress({ form }: Mention): boolean {
  return form.kind === "citation" ? form.citation.family.isInSettings : form.kind !== "unknown";
}

function hasOwnMark({ form }: Mention): boolean {
  return form.kind !== "unknown" && form.kind !== "address";
}

function whereOf({ form }: Mention): string {
  if ("where" in form) return form.where;
  return form.kind === "citation" ? `in {{${form.citation.template.title.text}}}` : "with a label that holds markup";
}
