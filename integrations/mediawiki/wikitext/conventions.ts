/** What the templates on a page are, by the settings and by what the wiki says of them. */

import { matchWildcards } from "../../../src/rules/address/wildcards.ts";
import { BLANK, PRESETS } from "../presets.ts";
import type { Citations, Templates } from "../settings.ts";
import type { WikiDates } from "./dates.ts";
import type { Template } from "./outline.ts";

/** What the wiki says of a template's name. */
export interface TemplateFacts {
  /** The name and each that it redirects to, in turn, without the namespace. */
  names: string[];
  exists: boolean;
  data?: TemplateData;
}

/** The part of a template's TemplateData that the bot reads. */
export interface TemplateData {
  params: Record<string, { aliases?: string[] }>;
  maps?: { citoid?: Record<string, unknown> };
}

/** A citation template's parameters. */
export interface Family extends Citations {
  /** False if only its TemplateData describes it. Then its address is never changed. */
  isInSettings: boolean;
}

/** The parameters that TemplateData can name, with their keys in its map for the citation tool Citoid. */
const CITOID_KEYS = {
  url: "url",
  access_date: "accessDate",
  date: "date",
  archive_url: "archiveUrl",
  archive_date: "archiveDate",
} as const;
const KNOWN_FAMILIES: Citations[] = Object.values(PRESETS).map(({ templates }) => templates);

export class Conventions {
  readonly templates: Templates;
  readonly dates: WikiDates;
  readonly #facts: ReadonlyMap<string, TemplateFacts>;

  /** `facts` are by a template's name as it is written. */
  constructor(templates: Templates, dates: WikiDates, facts: ReadonlyMap<string, TemplateFacts>) {
    this.templates = templates;
    this.dates = dates;
    this.#facts = facts;
  }

  /** Whether the template, or one that it redirects to, has one of these names. `*` stands for any text. */
  is(template: Template, names: readonly string[]): boolean {
    return this.#namesOf(template.title.text).some((name) => isAmong(name, names));
  }

  isDeadTag(template: Template): boolean {
    const { dead_tag, dead_tag_aliases } = this.templates;
    return this.is(template, [
      ...templatesCalledBy(dead_tag).flatMap((name) => this.#namesOf(name)),
      ...dead_tag_aliases,
    ]);
  }

  familyOf({ title }: Template): Family | undefined {
    const families = [...this.templates.more, this.templates];
    // The template that a redirect leads to is the one that reads the parameters.
    const [family] = this.#namesOf(title.text)
      .toReversed()
      .flatMap((name) => families.filter(({ citations }) => isAmong(name, citations)));
    const data = this.#facts.get(title.text)?.data;
    if (family) return { ...family, ...(data && describedIn(data, [family])), isInSettings: true };
    const described = data && describedIn(data, [this.templates, ...KNOWN_FAMILIES]);
    if (!data || !described?.url || !described.archive_url) return undefined;
    const status = Object.entries(PRESETS.en.templates.status).filter(([name]) => name in data.params);
    return { ...BLANK, ...described, status: Object.fromEntries(status), isInSettings: false };
  }

  /** The first of the settings' ways to show a copy beside a link whose templates the wiki has. */
  copyNote(): string {
    const { copy_note } = this.templates;
    const isUsable = (note: string): boolean => templatesCalledBy(note).every((name) => this.#facts.get(name)?.exists);
    return copy_note.find(isUsable) ?? copy_note[0] ?? "";
  }

  #namesOf(written: string): string[] {
    return this.#facts.get(written)?.names ?? [written];
  }
}

/** The names of the templates in a pattern of the settings. */
export function templatesCalledBy(pattern: string): string[] {
  return pattern.match(/(?<=\{\{\s*)[^\s{}|][^{}|]*?(?=\s*[|}])/g) ?? [];
}

/** A name in one spelling, whatever its case and spacing. */
export function folded(name: string): string {
  return name
    .replace(/[\s_]+/g, " ")
    .trim()
    .toLowerCase();
}

function isAmong(name: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => matchWildcards(folded(pattern).replace(/^template ?: ?/, ""), folded(name)));
}

/** The names of each parameter that the TemplateData has under one of the families' names, or maps for Citoid. */
function describedIn({ params, maps }: TemplateData, families: Citations[]): Partial<Citations> {
  const parameters = Object.entries(params).map(([name, { aliases = [] }]) => [name, ...aliases]);
  const described: Partial<Citations> = {};
  for (const key of Object.keys(CITOID_KEYS) as (keyof typeof CITOID_KEYS)[]) {
    const known = families.flatMap((family) => family[key]);
    const mapped = maps?.citoid?.[CITOID_KEYS[key]];
    const names = parameters.find((names) => names.some((name) => name === mapped || known.includes(name)));
    // The name to write comes first: the settings' own if the template takes it, and else the template's main one.
    const own = known.slice(0, 1).filter((name) => names?.includes(name));
    if (names) described[key] = [...new Set([...own, ...names, ...known])];
  }
  return described;
}
