// Stand-ins for the templates of the wikis that the bot has presets for. Each shows the links that the real one does.

const redirect = (target: string) => `#REDIRECT [[Template:${target}]]`;
const data = (json: object) => `<noinclude><templatedata>${JSON.stringify(json)}</templatedata></noinclude>`;
/** The first of these parameters that has a value. */
const any = (...names: string[]) =>
  names.reduceRight((rest, name) => `{{#if:{{{${name}|}}}|{{{${name}}}}|${rest}}}`, "");
const link = (url: string, label: string) => `{{#if:${url}|[${url} ${label}]}}`;
const shown = (...names: string[]) => names.map((name) => `{{{${name}|}}}`).join(" ");
/** A dead-link template offers to search archives for the address. */
const search = "[https://web.archive.org/web/*/{{{url}}} search]";

export const CITE = [
  ...["url", "chapter-url", "lay-url"].map((name) => link(any(name), "{{{title|link}}}")),
  link(any("archive-url", "archiveurl"), "archived"),
  shown("website", "work", "publisher", "pages", "quote"),
].join(" ");

export const ENGLISH = {
  "Cite web": CITE,
  "Cite news": CITE,
  "Cite book": CITE,
  Citeweb: redirect("Cite web"),
  "Dead link": "<sup>dead link</sup>",
  "Broken link": redirect("Dead link"),
  Dl: redirect("Dead link"),
  Linkrot: redirect("Dead link"),
  Webarchive: "[{{{url}}} {{{title|Archived}}}] {{{date|}}}",
  Bots: "",
  Nobots: "",
  "Keep out": redirect("Nobots"),
  "In use": "",
  "Use dmy dates": "",
  "Use mdy dates": "",
  Cbignore: "",
  Usurped: "{{{1}}}",
  URL: "[{{{1}}} site]",
  Quote: "{{{1}}}",
  Epigraph: "<blockquote>{{{1}}}</blockquote>",
  Box: "<div>{{{1|}}} {{{website|}}}</div>",
  Lang: "{{{2}}}",
  Link: "[{{{url|{{{1}}}}}} {{{2|link}}}]",
  Information: shown("description", "source"),
  LicenseReview: "{{{site}}}",
  Kilde:
    link(any("adresse"), "kilde") +
    link(any("arkiv"), "arkiv") +
    data({
      params: { adresse: {}, arkiv: {}, arkivdato: {}, lest: {} },
      maps: { citoid: { url: "adresse", archiveUrl: "arkiv", archiveDate: "arkivdato", accessDate: "lest" } },
    }),
  "Cite fonte":
    link(any("url", "ligação"), "fonte") +
    link(any("arquivourl"), "arquivo") +
    data({ params: { url: { aliases: ["ligação"] }, arquivourl: { aliases: ["archiveurl"] }, "archive-date": {} } }),
};

export const GERMAN = {
  Internetquelle: `[{{{url}}} {{{titel|Link}}}] ${link(any("archiv-url"), "Archiv")} {{#if:{{{offline|}}}|${search}}} {{{zitat|}}}`,
  "Cite web": CITE,
  Literatur: shown("Titel", "Online"),
  "Toter Link": `{{#if:{{{url|}}}|[{{{url}}} {{{text|@1}}}] ${search}}}`,
  Webarchiv: "[https://web.archive.org/web/{{{wayback}}}/{{{url}}} {{{text}}}]",
  Zitat: "{{{1}}}",
  "In Bearbeitung": "",
};

const LIEN = `${link(any("url", "lire en ligne"), "{{{titre|lien}}}")} ${link(any("archive-url"), "archive")}`;

export const FRENCH = {
  "Lien web": `${LIEN} {{{extrait|}}} {{#if:{{{titre|}}}||<span class="error">Titre manquant</span>}}`,
  Article: LIEN,
  Ouvrage: link(any("lire en ligne"), "lire"),
  "Lien brisé": `{{#if:{{{url|}}}|[{{{url}}} {{{titre|lien}}}] ${search}}}`,
  "Lien archive": "[https://web.archive.org/web/{{{horodatage archive}}}/{{{url}}} {{{titre}}}]",
  Citation: "« {{{1}}} »",
  Date: shown("1", "2", "3"),
  "En cours": "",
};
