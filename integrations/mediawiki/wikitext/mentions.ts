/** Tells what each link on a page is: a citation's address, a bracketed link, a bare one, or something to leave. */

import { isArchiveCopy } from "./addresses.ts";
import { type Citation, isMarkedDead, isSettled, linksOf, mainLinkOf, statusesOf } from "./citation.ts";
import type { Conventions } from "./conventions.ts";
import { type Notes, notesOn } from "./notes.ts";
import { flatOf, type Outline, type Parameter, type Scope, type Span, scopeAt, valueIn } from "./outline.ts";
import type { Place } from "./places.ts";

export type Form =
  /** The address that a citation's copy and dead mark are about. */
  | { kind: "citation"; citation: Citation }
  | { kind: "bracketed"; label: Span & { isPlain: boolean } }
  | { kind: "bare" }
  /** A place that holds an address and provides for nothing else. `where` is for the user. */
  | { kind: "address"; where: string }
  | { kind: "unknown"; where: string };

export interface Mention extends Place, Pick<Notes, "tags" | "isTagInDoubt" | "hasCopy"> {
  form: Form;
  /** The citation template, the link with its brackets, or the address. */
  markup: Span;
  /** By a tag, or by its citation. */
  isMarkedDead: boolean;
  /** What its citation's status parameter says. */
  status?: "live" | "dead";
  /** When it was read, or else published, as `2019-03-28`. */
  citedAt?: string;
  /** The dates that stand with it, as written. The access date is first. */
  writtenDates: string[];
}

/** The rest of a bracketed link, after its address. */
const LABEL = /(?:\[\[[^[\]\n]*\]\]|[^\]\n])*(?=\])/y;

/** Leaves out the links that are not the bot's business: copies, quotations, and those that editors have settled. */
export function mentionsOf(page: Outline, places: readonly Place[], conventions: Conventions): Mention[] {
  const mentions = places.flatMap((place) => mentionAt(page, place, conventions) ?? []);
  // A tag may carry the address of the link that it is about.
  const tags = new Set<unknown>(mentions.flatMap((mention) => mention.tags));
  return mentions.filter(({ start }) => !tags.has(scopeAt(page, start).scope.owner));
}

function mentionAt(page: Outline, place: Place, conventions: Conventions): Mention | undefined {
  const { scope, unread } = scopeAt(page, place.start);
  if (place.isQuoted || isArchiveCopy(place.url) || isInProtectedTemplate(scope, conventions)) return undefined;
  const template = scope.owner?.kind === "template" ? scope.owner : undefined;
  const family = template && conventions.familyOf(template);
  const citation = template && family && { template, family };
  if (citation && isSettled(citation)) return undefined;

  const form: Form = unread
    ? { kind: "unknown", where: "in markup that the bot does not read" }
    : (formInTemplate(place, scope, citation) ?? formInText(place, scope));
  const isWhole = template && form.kind !== "bracketed" && form.kind !== "bare";
  const markup = isWhole ? template : (unread ?? markupInText(place, form));
  const notes = notesOn(
    { url: place.url, markup, scope: isWhole ? template.parent : scope },
    page.wikitext,
    conventions,
  );
  if (notes.isHandsOff || (form.kind === "bare" && notes.isInQuotes)) return undefined;
  if (template && !citation && conventions.isDeadTag(template)) return undefined;

  const { tags, isTagInDoubt, hasCopy, date } = notes;
  const mention = { ...place, form, markup, tags, isTagInDoubt, hasCopy, isMarkedDead: tags.length > 0 };
  const dated = { ...mention, citedAt: date?.day, writtenDates: date ? [date.text] : [] };
  return citation ? withCitation(dated, citation, conventions) : dated;
}

function withCitation(mention: Mention, citation: Citation, { dates }: Conventions): Mention {
  const { template, family } = citation;
  const writtenDates = [family.access_date, family.date].map((names) => valueIn(template, names)).filter(Boolean);
  // A year alone stands for its middle.
  const days = writtenDates.map((text) => dates.read(text) ?? (/^\d{4}$/.test(text) ? `${text}-07-01` : undefined));
  const dated = {
    ...mention,
    citedAt: days.find(Boolean) ?? mention.citedAt,
    writtenDates: [...writtenDates, ...mention.writtenDates],
    isTagInDoubt: mention.isTagInDoubt || linksOf(citation).length > 1,
  };
  if (mention.form.kind !== "citation") return dated;
  const statuses = statusesOf(citation).map(({ says }) => says);
  return {
    ...dated,
    hasCopy: mention.hasCopy || valueIn(template, family.archive_url) !== "",
    isMarkedDead: mention.isMarkedDead || isMarkedDead(citation),
    status: (["live", "dead"] as const).find((says) => statuses.includes(says)),
  };
}

/** A reference inside a quotation is not part of what is quoted. */
function isInProtectedTemplate({ owner }: Scope, conventions: Conventions): boolean {
  if (owner?.kind !== "template") return false;
  const { quotations, hands_off, archive_notes } = conventions.templates;
  return (
    conventions.is(owner, [...quotations, ...hands_off, ...archive_notes]) ||
    isInProtectedTemplate(owner.parent, conventions) ||
    isInCitation(owner.parent, conventions)
  );
}

/** What a citation quotes, or has as its title, may be wrapped in another template, such as one for its language. */
function isInCitation(scope: Scope, conventions: Conventions): boolean {
  const family = scope.owner?.kind === "template" ? conventions.familyOf(scope.owner) : undefined;
  return family !== undefined && family.url.length > 0 && !family.text.includes((scope as Parameter).name);
}

/** Undefined where the parameter holds ordinary text, in which a link is what it would be anywhere. */
function formInTemplate(place: Place, scope: Scope, citation: Citation | undefined): Form | undefined {
  if (scope.owner?.kind !== "template") return undefined;
  const parameter = scope as Parameter;
  const { name, value } = parameter;
  const where = `in ${name}= of {{${scope.owner.title.text}}}`;
  if (citation?.family.text.includes(name)) return undefined;
  // A template may do anything with a value that begins with an address.
  if (!citation || citation.family.url.length === 0) {
    return value.start === place.start || (citation && place.shownAs === "bare")
      ? { kind: "unknown", where }
      : undefined;
  }
  if (value.start !== place.start || value.end !== place.end) return { kind: "unknown", where };
  if (parameter === mainLinkOf(citation)) return { kind: "citation", citation };
  return { kind: citation.family.isInSettings && linksOf(citation).includes(parameter) ? "address" : "unknown", where };
}

/** The wikitext and the wiki's rendering have to agree on what the link is. */
function formInText(place: Place, scope: Scope): Form {
  const unknown: Form = { kind: "unknown", where: "in markup that the bot does not understand" };
  if (place.isBuiltOn) return unknown;
  if (place.shownAs === "image") return { kind: "address", where: "as the target of an image" };
  const isBracketed = scope.flat[place.start - scope.start - 1] === "[";
  if (isBracketed !== (place.shownAs === "bracketed")) return unknown;
  if (!isBracketed) return { kind: "bare" };
  LABEL.lastIndex = place.end - scope.start;
  const length = LABEL.exec(scope.flat)?.[0].length;
  if (length === undefined) return unknown;
  const label = { start: place.end, end: place.end + length };
  return { kind: "bracketed", label: { ...label, isPlain: !/[|[{}\ufffc]|\/\//.test(flatOf(scope, label)) } };
}

function markupInText({ start, end }: Span, form: Form): Span {
  return form.kind === "bracketed" ? { start: start - 1, end: form.label.end + 1 } : { start, end };
}
