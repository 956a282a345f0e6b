/** What the wiki's parser makes of a text. */

import { Parser } from "htmlparser2";
import { parseAddress } from "../../../src/rules/address/address.ts";
import { spellingFree } from "../wikitext/addresses.ts";
import type { Outline } from "../wikitext/outline.ts";
import { outlineOf } from "../wikitext/parse-tree.ts";
import { marked, type Place, placesOf, type ShownLink } from "../wikitext/places.ts";
import type { Params } from "./client.ts";
import type { Revision } from "./reading.ts";
import type { Session } from "./session.ts";

/** What a text would come to, were it saved. */
export interface Preview {
  /** False if saving would change the text further. */
  isSavedAsSent: boolean;
  /** How many error messages, warnings and unexpanded braces it has. */
  faults: number;
  missingTemplates: string[];
  /** Of its sections. */
  anchors: string[];
  links: string[];
}

interface Parsed {
  text: string;
  psttext: string;
  externallinks: string[];
  templates: { title: string; exists: boolean }[];
  parsewarnings: string[];
  sections?: { anchor: string }[];
  tocdata?: { sections: { anchor?: string }[] } | null;
}

const QUOTING_ELEMENTS = new Set(["blockquote", "q", "code", "tt", "kbd", "samp"]);

export function parsed({ client }: Session, wikitext: string): Promise<Outline> {
  return outlineOf(wikitext, async (text) => {
    // The API takes an empty text for a missing one.
    if (text === "") return "<root/>";
    const params = { action: "expandtemplates", prop: "parsetree", text };
    return (await client.request<{ expandtemplates: { parsetree: string } }>(params)).expandtemplates.parsetree;
  });
}

/** The external links that a reader of this revision sees. */
export async function renderedLinks(session: Session, revisionId: number): Promise<string[]> {
  const { text, externallinks } = await render(session, { oldid: revisionId, prop: ["text", "externallinks"] });
  // The HTML also links to the wiki itself and to its sister wikis.
  const external = new Set(externallinks.map((url) => spellingFree(url, session.settings.api)));
  return [...new Set(linksIn(session, text).map(({ url }) => url))].filter((url) => external.has(spellingFree(url)));
}

/** The links that stand literally in a text of the page. */
export async function literalLinks(session: Session, { title, id }: Revision, page: Outline): Promise<Place[]> {
  const { text } = await render(session, { title, revid: id, text: marked(page.wikitext), prop: "text" });
  return placesOf(page, linksIn(session, text), session.settings.api);
}

/** Renders `text` in place of the revision's own, and saves nothing. */
export async function preview(session: Session, { title, id }: Revision, text: string): Promise<Preview> {
  const prop = ["text", "wikitext", "templates", "parsewarnings", session.headingsProp];
  const page = await render(session, { title, revid: id, text, pst: true, prop });
  return {
    isSavedAsSent: page.psttext === text.trimEnd(),
    faults: page.parsewarnings.length + (page.text.match(/class="[^"]*error|\{\{|\}\}/g)?.length ?? 0),
    missingTemplates: page.templates.filter(({ exists }) => !exists).map(({ title }) => title),
    anchors: (page.tocdata?.sections ?? page.sections ?? []).map(({ anchor = "" }) => anchor),
    links: linksIn(session, page.text).map(({ url }) => url),
  };
}

async function render({ client }: Session, params: Params): Promise<Parsed> {
  return (await client.request<{ parse: Parsed }>({ action: "parse", disablelimitreport: true, ...params })).parse;
}

function linksIn({ settings }: Session, html: string): ShownLink[] {
  const links: ShownLink[] = [];
  let quoting = 0;
  new Parser({
    onopentag(name, { href = "", class: classes = "" }) {
      if (QUOTING_ELEMENTS.has(name)) quoting++;
      const url = name === "a" && /^(?:https?:)?\/\//i.test(href) && URL.parse(href, settings.api)?.href;
      if (!url || !parseAddress(url)) return;
      const shownAs = !/\bexternal\b/.test(classes) ? "image" : /\bfree\b/.test(classes) ? "bare" : "bracketed";
      links.push({ url, shownAs, isQuoted: quoting > 0 });
    },
    onclosetag(name) {
      if (QUOTING_ELEMENTS.has(name)) quoting--;
    },
  }).end(html);
  return links;
}
