/** Reads what surrounds each link in the wikitext: its citation, its brackets, and what editors have noted after it. */

import { matchWildcards } from "../../../src/rules/address/wildcards.ts";
import type { Templates } from "../settings.ts";
import type { WikiDates } from "./dates.ts";
import type { Place } from "./places.ts";
import { type Outline, outlineOf, type Parameter, parameterOf, type Template, templateName } from "./templates.ts";

/** How one wiki writes its citations and dates. */
export interface Conventions {
  templates: Templates;
  dates: WikiDates;
}

export interface Mention extends Place {
  /** The citation template whose `url` it is. */
  citation?: Template;
  /** Its citation's access date, as `2019-03-28`. */
  citedAt?: string;
  /** Whether it is an archive copy, or has one beside it. */
  isArchived: boolean;
  /** The end of the link's markup, or of the template that shows it. */
  endsAt: number;
  /** False where a tag would land inside other markup, or far from the link. */
  takesTag: boolean;
  /** The dead-link tag that follows it. */
  tag?: Template;
}

/** A note on a link stands before any of these. */
const END_OF_NOTES = /\n|<ref\b|<\/ref\s*>(?! *\{\{)|\/\/|$/gi;
const BETWEEN_ENTRIES = /\n|<\/?ref\b/i;
const BRACKET = /\[\[[^[\]\n]*\]\]|[\]\n]|\{\{|$/g;

export function mentionsOf(wikitext: string, places: readonly Place[], conventions: Conventions): Mention[] {
  const page = new Page(outlineOf(wikitext), conventions);
  return places.map((place, index) => page.mentionAt(place, [places[index - 1], places[index + 1]]));
}

/** Whether the address is that of a copy at one of the usual web archives. */
export function isArchiveCopy(url: string): boolean {
  return /^https?:\/\/(?:web\.archive\.org\/web|archive\.(?:today|ph|is)|(?:www\.)?webcitation\.org)\/./.test(url);
}

class Page {
  private readonly markup: string;
  private readonly templateAt = new Map<number, Template>();
  private readonly valueAt = new Map<number, { template: Template; parameter: Parameter }>();
  private readonly tagNames: string[];

  constructor(
    { markup, templates }: Outline,
    private readonly conventions: Conventions,
  ) {
    this.markup = markup;
    for (const template of templates) {
      this.templateAt.set(template.start, template);
      for (const parameter of template.parameters) this.valueAt.set(parameter.value.start, { template, parameter });
    }
    const { dead_tag, dead_tag_aliases } = conventions.templates;
    this.tagNames = [outlineOf(dead_tag).templates[0]?.name ?? "", ...dead_tag_aliases];
  }

  mentionAt(place: Place, neighbours: (Place | undefined)[]): Mention {
    const { templates, dates } = this.conventions;
    const { template, parameter } = this.valueAt.get(place.start) ?? {};
    const citation = template && isOneOf(template, templates.citations) ? template : undefined;
    const cited = (names: string[]): string => (citation && parameterOf(citation, names)?.value.text) ?? "";
    const isItsUrl = citation && parameter === parameterOf(citation, templates.url);
    const end = template?.end ?? this.endOfMarkup(place);
    const endsAt = end ?? place.end;
    const notes = this.notesAfter(endsAt);
    return {
      ...place,
      citation: isItsUrl ? citation : undefined,
      citedAt: dates.read(cited(templates.access_date)),
      isArchived:
        isArchiveCopy(place.url) ||
        cited(templates.archive_url) !== "" ||
        [template, ...notes].some((note) => note && isOneOf(note, templates.archive_notes)) ||
        neighbours.some((neighbour) => neighbour && this.isCopyBeside(place, neighbour)),
      endsAt,
      // A template of several lines is a box or a table, and what follows it is not read as a note on its link.
      takesTag: end !== undefined && (!template || citation !== undefined || !this.between(template).includes("\n")),
      tag: notes.find((note) => isOneOf(note, this.tagNames)),
    };
  }

  /** Undefined for the target of an image, which has no end that a note could follow. */
  private endOfMarkup({ start, end }: Place): number | undefined {
    if (/\|\s*\p{L}+ ?= ?$/u.test(this.markup.slice(Math.max(0, start - 20), start))) return undefined;
    if (this.markup[start - 1] !== "[") return end;
    BRACKET.lastIndex = end;
    for (;;) {
      const { 0: token = "", index = end } = BRACKET.exec(this.markup) ?? {};
      if (token === "]") return index + 1;
      if (token === "\n" || token === "") return end;
      BRACKET.lastIndex = this.templateAt.get(index)?.end ?? BRACKET.lastIndex;
    }
  }

  private notesAfter(start: number): Template[] {
    END_OF_NOTES.lastIndex = start;
    const end = END_OF_NOTES.exec(this.markup)?.index ?? start;
    const openers = [...this.between({ start, end }).matchAll(/\{\{/g)];
    return openers.flatMap(({ index }) => this.templateAt.get(start + index) ?? []);
  }

  /** As in `[original title] ([copy archived])`. A copy that is a template's parameter belongs to that template. */
  private isCopyBeside(place: Place, other: Place): boolean {
    const gap = { start: Math.min(place.end, other.end), end: Math.max(place.start, other.start) };
    return (
      isArchiveCopy(other.url) &&
      other.url.endsWith(place.url.replace(/^https?/, "")) &&
      !this.valueAt.has(other.start) &&
      !BETWEEN_ENTRIES.test(this.between(gap))
    );
  }

  private between({ start, end }: { start: number; end: number }): string {
    return this.markup.slice(start, end);
  }
}

function isOneOf(template: Template, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => matchWildcards(templateName(pattern), template.name) !== null);
}
