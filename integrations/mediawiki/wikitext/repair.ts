/** Writes changes into wikitext, in the way of the wiki and of the page. */

import type { Summaries } from "../settings.ts";
import { asWikitext, type Copy, withoutScheme } from "./addresses.ts";
import { type Change, takesMark } from "./changes.ts";
import { type Citation, statusesOf } from "./citation.ts";
import type { Conventions } from "./conventions.ts";
import {
  applied,
  type Edit,
  insertion,
  overlap,
  removeParameter,
  removeTag,
  replacement,
  setParameters,
} from "./edits.ts";
import type { Mention } from "./mentions.ts";
import { type Outline, parameterOf, type Span, valueIn } from "./outline.ts";

export interface Repaired {
  wikitext: string;
  /** Those that were made. */
  changes: Change[];
}

const SUMMARY_ORDER = ["https", "moved", "archive", "unreachable", "dead", "alive"] as const;

export function summaryOf({ changes }: Repaired, summaries: Summaries): string {
  const byKind = Map.groupBy(changes, ({ kind }) => kind);
  const parts = SUMMARY_ORDER.flatMap((kind) => {
    const count = byKind.get(kind)?.length;
    return count ? summaries[kind].replaceAll("$count", String(count)) : [];
  });
  return summaries.prefix + parts.join(", ");
}

export class Repairer {
  readonly #wikitext: string;
  readonly #conventions: Conventions;
  readonly #now: Date;
  /** The date format that a notice on the page asks for, and the one that most of its citations have. */
  readonly #formats: { asked?: string; usual: string };

  constructor(page: Outline, mentions: readonly Mention[], conventions: Conventions, now: Date) {
    this.#wikitext = page.wikitext;
    this.#conventions = conventions;
    this.#now = now;
    const { date_notices, date_format } = conventions.templates;
    const notices = Object.entries(date_notices);
    const asked = notices.find(([name]) => page.templates.some((template) => conventions.is(template, [name])))?.[1];
    const formats = mentions.flatMap((mention) => this.#formatOf(mention) ?? []);
    const countOf = (format: string): number => formats.filter((other) => other === format).length;
    const [usual = date_format] = [...new Set([date_format, ...formats])].sort((a, b) => countOf(b) - countOf(a));
    this.#formats = { asked, usual };
  }

  /** A change that would touch what an earlier one touches is left for the next run. */
  repair(changes: readonly Change[]): Repaired {
    const made: Change[] = [];
    const edits: Edit[] = [];
    for (const change of changes) {
      const wanted = this.#editsOf(change);
      // Two links can share a tag, which then goes once.
      const own = wanted.filter((edit) => !edits.some((other) => isSame(edit, other)));
      if (wanted.length === 0 || own.some((edit) => edits.some((other) => overlap(edit, other)))) continue;
      made.push(change);
      edits.push(...own);
    }
    return { wikitext: applied(this.#wikitext, edits), changes: made };
  }

  #editsOf(change: Change): Edit[] {
    const { mention } = change;
    switch (change.kind) {
      case "https":
        return [this.#readdress(mention, change.url)];
      case "moved":
        return [this.#readdress(mention, change.url), ...this.#revive(mention)];
      case "alive":
        return this.#revive(mention);
      case "archive":
        return [...this.#rescue(mention, change.copy), ...this.#untag(mention)];
      case "unreachable":
        return this.#addCopy(mention, change.copy);
      case "dead":
        return this.#markDead(mention);
    }
  }

  /** The editor's own spelling stays, unless more than the scheme differs. */
  #readdress(mention: Mention, url: string): Edit {
    const respelled = this.#textOf(mention).replace(/^(?:http:)?\/\/([^/?#]*?)(?::80)?(?=[/?#]|$)/i, "https://$1");
    return replacement(mention, url === mention.url.replace("http:", "https:") ? respelled : asWikitext(url));
  }

  #revive(mention: Mention): Edit[] {
    if (mention.form.kind !== "citation") return this.#untag(mention);
    const { citation } = mention.form;
    const mark = parameterOf(citation.template, citation.family.dead_parameter);
    const unmark = mark?.value.text ? [removeParameter(this.#wikitext, mark)] : [];
    return [...renamed(citation), ...unmark, ...setStatus(citation, "live"), ...this.#untag(mention)];
  }

  #rescue(mention: Mention, copy: Copy): Edit[] {
    const { form, markup } = mention;
    if (form.kind === "citation") {
      const { citation } = form;
      const values = [...this.#copyParameters(mention, citation, copy), ...this.#deadParameter(citation)];
      const edits = setParameters(this.#wikitext, citation.template, values);
      return [...renamed(citation), ...setStatus(citation, "dead"), ...edits];
    }
    const { rescued_link } = this.#conventions.templates;
    if (form.kind !== "bracketed") return this.#addCopy(mention, copy);
    if (rescued_link === "") return [replacement(mention, asWikitext(copy.url))];
    if (!form.label.isPlain || this.#textOf(form.label).trim() === "") return this.#addCopy(mention, copy);
    return [replacement(markup, this.#filledIn(rescued_link, mention, copy))];
  }

  /** The link itself stays, and stays the first that a reader meets. */
  #addCopy(mention: Mention, copy: Copy): Edit[] {
    if (mention.form.kind !== "citation") {
      return [insertion(mention.markup.end, ` ${this.#filledIn(this.#conventions.copyNote(), mention, copy)}`)];
    }
    const { citation } = mention.form;
    const values = this.#copyParameters(mention, citation, copy);
    // A citation with a copy and no status is shown as dead.
    const [[name, status] = []] = Object.entries(citation.family.status);
    if (name && status?.live[0] && !mention.status) values.push([[name], status.live[0]]);
    return setParameters(this.#wikitext, citation.template, values);
  }

  #markDead(mention: Mention): Edit[] {
    const { form, markup } = mention;
    const citation = form.kind === "citation" ? form.citation : undefined;
    const edits = citation ? setStatus(citation, "dead") : [];
    if (mention.hasCopy || mention.isMarkedDead || !takesMark(mention, this.#conventions)) return edits;
    if (citation?.family.dead_parameter.length) {
      return [...edits, ...setParameters(this.#wikitext, citation.template, this.#deadParameter(citation))];
    }
    const { dead_tag } = this.#conventions.templates;
    const tag = this.#filledIn(dead_tag, mention);
    // A tag that shows the label takes the link's place. The space keeps any other from joining a bare address.
    return [
      ...edits,
      dead_tag.includes("$label") && !citation ? replacement(markup, tag) : insertion(markup.end, ` ${tag}`),
    ];
  }

  #untag({ tags }: Mention): Edit[] {
    // Tags that touch go as one, with the space before them.
    const firsts = tags.filter(({ start }) => !tags.some(({ end }) => end === start));
    const endOf = ({ end }: Span): number => {
      const next = tags.find(({ start }) => start === end);
      return next ? endOf(next) : end;
    };
    return firsts.map((tag) => removeTag(this.#wikitext, { start: tag.start, end: endOf(tag) }));
  }

  #copyParameters(mention: Mention, { family }: Citation, copy: Copy): [string[], string][] {
    return [
      [family.archive_url, asWikitext(copy.url)],
      [family.archive_date, this.#dateOf(copy, mention)],
    ];
  }

  #deadParameter({ template, family }: Citation): [string[], string][] {
    if (valueIn(template, family.dead_parameter) !== "") return [];
    return [[family.dead_parameter, this.#conventions.dates.write(family.dead_value, this.#now)]];
  }

  #filledIn(pattern: string, mention: Mention, copy?: Copy): string {
    const written = this.#textOf(mention);
    const url = asWikitext(written.startsWith("//") ? mention.url : written);
    const label = mention.form.kind === "bracketed" ? this.#textOf(mention.form.label).trim() : "";
    const values: Record<string, string> = {
      url,
      label: label || withoutScheme(url),
      ...(copy && { copy: asWikitext(copy.url), timestamp: copy.timestamp, date: this.#dateOf(copy, mention) }),
    };
    return this.#conventions.dates.write(pattern, this.#now).replace(/\$([a-z]+)/g, (all, name) => values[name] ?? all);
  }

  #dateOf({ capturedAt }: Copy, mention: Mention): string {
    const { asked, usual } = this.#formats;
    return this.#conventions.dates.write(asked ?? this.#formatOf(mention) ?? usual, capturedAt);
  }

  #formatOf({ writtenDates }: Mention): string | undefined {
    const { dates, templates } = this.#conventions;
    return writtenDates.map((date) => dates.formatOf(date, templates.date_formats)).find(Boolean);
  }

  #textOf({ start, end }: Span): string {
    return this.#wikitext.slice(start, end);
  }
}

/** Corrects the status parameters that say otherwise, and adds none. */
function setStatus(citation: Citation, wanted: "live" | "dead"): Edit[] {
  return statusesOf(citation).flatMap(({ parameter, says }) => {
    const value = citation.family.status[parameter.name]?.[wanted][0];
    return says === wanted || !value ? [] : replacement(parameter.value, value);
  });
}

function renamed({ template, family }: Citation): Edit[] {
  return family.alive_name ? [replacement(template.title, family.alive_name)] : [];
}

function isSame(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && a.text === b.text;
}
