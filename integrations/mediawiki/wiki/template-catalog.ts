/** Asks the wiki where its templates' names lead and what their TemplateData says, once a run for each. */

import { chunks } from "../../../src/platform/chunks.ts";
import {
  Conventions,
  folded,
  type TemplateData,
  type TemplateFacts,
  templatesCalledBy,
} from "../wikitext/conventions.ts";
import { WikiDates } from "../wikitext/dates.ts";
import type { Outline, Template } from "../wikitext/outline.ts";
import { A_QUERY, type Pages } from "./reading.ts";
import type { Session } from "./session.ts";

/** A parser function, or a name that is put together from other markup. */
const NO_TITLE = /[#<>[\]{}|\n]|^$/;

type Step = { from: string; to: string };

export class TemplateCatalog {
  readonly #session: Session;
  readonly #conventions: Conventions;
  /** By a template's name as it is written. */
  readonly #facts = new Map<string, TemplateFacts & { title: string }>();
  readonly #described = new Set<string>();

  constructor(session: Session) {
    this.#session = session;
    this.#conventions = new Conventions(session.settings.templates, new WikiDates(session.language), this.#facts);
  }

  /** The wiki's conventions, once they cover the templates on this page. */
  async conventionsFor({ templates }: Outline): Promise<Conventions> {
    const { dead_tag, copy_note } = this.#session.settings.templates;
    const written = [...[dead_tag, ...copy_note].flatMap(templatesCalledBy), ...templates.map(nameOf)];
    const unknown = new Set(written.filter((name) => !this.#facts.has(name) && !NO_TITLE.test(name)));
    for (const names of chunks(unknown, A_QUERY)) await this.#resolve(names);

    const holders = templates.filter(({ scopes }) => scopes.some(({ value }) => /^(?:https?:)?\/\//i.test(value.text)));
    const wanted = holders.map(nameOf).filter((name) => this.#facts.get(name)?.exists && !this.#described.has(name));
    if (this.#session.hasTemplateData)
      for (const names of chunks(new Set(wanted), A_QUERY)) await this.#describe(names);
    return this.#conventions;
  }

  async #resolve(names: string[]): Promise<void> {
    const titles = names.map((name) => this.#titleOf(name));
    const reply = await this.#session.client.query<Pages & { normalized?: Step[]; redirects?: Step[] }>({
      titles,
      redirects: true,
    });
    const steps = new Map([...(reply.normalized ?? []), ...(reply.redirects ?? [])].map(({ from, to }) => [from, to]));
    for (const name of names) {
      // A set ends a circle of redirects, and its loop takes in what is added meanwhile.
      const chain = new Set([this.#titleOf(name)]);
      for (const title of chain) chain.add(steps.get(title) ?? title);
      const title = [...chain].at(-1) ?? name;
      const exists = reply.pages?.some((page) => page.title === title && page.pageid !== undefined) ?? false;
      this.#facts.set(name, { title, exists, names: [...chain].map((title) => this.#withoutPrefix(title)) });
    }
  }

  async #describe(names: string[]): Promise<void> {
    const all = names.flatMap((name) => this.#facts.get(name) ?? []);
    const params = { action: "templatedata", titles: [...new Set(all.map(({ title }) => title))], lang: "en" };
    const { pages } = await this.#session.client.request<{ pages: Record<string, TemplateData & { title: string }> }>(
      params,
    );
    for (const facts of all) facts.data = Object.values(pages).find(({ title }) => title === facts.title);
    for (const name of names) this.#described.add(name);
  }

  /** A name is in the template namespace unless it names another, or starts with a colon. */
  #titleOf(written: string): string {
    const name = written.replace(/^(?:(?:safe)?subst|msg(?:nw)?):\s*/i, "");
    const { template, other } = this.#session.prefixes;
    return hasPrefix(name, [...template, ...other]) ? name : `Template:${name}`;
  }

  #withoutPrefix(title: string): string {
    return hasPrefix(title, this.#session.prefixes.template) ? title.slice(title.indexOf(":") + 1) : title;
  }
}

function nameOf({ title }: Template): string {
  return title.text;
}

function hasPrefix(title: string, prefixes: string[]): boolean {
  const prefix = /^([^:]*):/.exec(title)?.[1];
  return prefix !== undefined && prefixes.some((known) => folded(known) === folded(prefix));
}
