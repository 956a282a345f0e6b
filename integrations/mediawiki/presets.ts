/** The templates, dates and summaries of the wikis that the bot knows. A wiki's own settings are laid over one. */

import type { Citations, Summaries, Templates } from "./settings.ts";

export interface Preset {
  /** A wiki whose API is on this host gets the preset without asking. */
  host: string;
  templates: Templates;
  summaries: Summaries;
}

/** Templates that provide for nothing. */
export const BLANK: Citations = {
  citations: [],
  url: [],
  part_url: [],
  other_url: [],
  text: [],
  access_date: [],
  date: [],
  archive_url: [],
  archive_date: [],
  status: {},
  dead_parameter: [],
  dead_value: "yes",
  takes_tag: true,
  alive_name: "",
};

const ISO = "%Y-%m-%d";
const DMY = "%-d %B %Y";
const MDY = "%B %-d, %Y";
const YES_OR_NO = { live: ["no"], dead: ["yes", "y", "true"] };

/** The English Wikipedia's Citation Style 1, which many wikis have copied. */
const CS1: Citations = {
  ...BLANK,
  citations: ["Cite *", "Citation"],
  url: ["url", "URL"],
  part_url: ["chapter", "contribution", "entry", "article", "section", "map"].flatMap(urlNames),
  other_url: ["lay", "conference", "event", "transcript"].flatMap(urlNames),
  access_date: ["access-date", "accessdate"],
  date: ["date", "publication-date", "year"],
  archive_url: ["archive-url", "archiveurl"],
  archive_date: ["archive-date", "archivedate"],
  status: { "url-status": { live: ["live"], dead: ["dead"] }, deadurl: YES_OR_NO, "dead-url": YES_OR_NO },
};

function urlNames(part: string): string[] {
  return [`${part}-url`, `${part}url`];
}

/** Templates that only show an address. */
function plainLinks(...citations: string[]): Citations {
  return { ...BLANK, citations, url: ["1", "url", "URL"], takes_tag: false };
}

const en: Preset = {
  host: "en.wikipedia.org",
  templates: {
    ...CS1,
    more: [plainLinks("URL", "Official website")],
    date_format: ISO,
    date_formats: [ISO, DMY, MDY],
    date_notices: { "Use dmy dates": DMY, "Use mdy dates": MDY },
    access_words: ["retrieved", "accessed"],
    dead_tag: "{{Dead link|date=%B %Y}}",
    dead_tag_aliases: ["Dead link", "Deadlink", "Dead", "Broken link", "Dl"],
    rescued_link: "",
    copy_note: ["{{Webarchive|url=$copy|date=$date}}", "([$copy archived] $date)"],
    archive_notes: ["Webarchive", "Wayback", "WebCite", "Archive.today"],
    quotations: ["Quote", "Blockquote", "Quotation", "Cquote", "Rquote", "Quote box", "Poem quote", "Code"],
    hands_off: ["Cbignore", "Usurped"],
    in_use: ["In use", "Inuse", "GOCE inuse", "GOCEinuse", "In creation"],
  },
  summaries: {
    prefix: "Doorknock: ",
    https: "$count upgraded to https",
    moved: "$count changed to a working address",
    archive: "$count rescued from the archive",
    unreachable: "$count given an archive copy",
    dead: "$count tagged as dead",
    alive: "$count no longer dead",
  },
};

const de: Preset = {
  host: "de.wikipedia.org",
  templates: {
    ...en.templates,
    ...BLANK,
    citations: ["Internetquelle"],
    url: ["url"],
    access_date: ["abruf", "zugriff", "abruf-verborgen"],
    date: ["datum"],
    archive_url: ["archiv-url"],
    archive_date: ["archiv-datum"],
    dead_parameter: ["offline"],
    dead_value: "ja",
    more: [
      { ...CS1, archive_url: ["archiveurl", "archive-url"], archive_date: ["archivedate", "archive-date"], status: {} },
      { ...BLANK, citations: ["Literatur"], text: ["Online"], access_date: ["Abruf", "Zugriff"] },
    ],
    date_formats: [ISO],
    date_notices: {},
    access_words: ["abgerufen", "abruf", "zugriff", "aufgerufen", "eingesehen"],
    dead_tag: "{{Toter Link |datum=%Y-%m |url=$url}}",
    dead_tag_aliases: ["Toter Link", "Dead link"],
    rescued_link: "{{Webarchiv |url=$url |text=$label |wayback=$timestamp}}",
    copy_note: ["{{Webarchiv |url=$url |text=Archivversion |wayback=$timestamp}}"],
    archive_notes: ["Webarchiv", "Webarchive", "Wayback", "WebCite"],
    quotations: ["Zitat", "Zitat-*", '"', '"-*', "Inschrift"],
    in_use: ["In Bearbeitung", "Inuse", "In use"],
  },
  summaries: {
    prefix: "Doorknock: Weblinks: ",
    https: "$count auf https umgestellt",
    moved: "$count auf eine funktionierende Adresse umgestellt",
    archive: "$count aus dem Archiv wiederhergestellt",
    unreachable: "$count um eine Archivversion ergänzt",
    dead: "$count als defekt markiert",
    alive: "$count wieder erreichbar",
  },
};

const LIEN_WEB: Citations = {
  ...BLANK,
  citations: ["Lien web"],
  url: ["url", "lire en ligne", "url texte", "lien"],
  access_date: ["consulté le", "accessdate", "access-date"],
  date: ["date", "en ligne le", "année"],
  archive_url: ["archive-url", "archiveurl"],
  archive_date: ["archive-date", "archivedate"],
  dead_parameter: ["brisé le", "lien brisé"],
  dead_value: DMY,
};

const fr: Preset = {
  host: "fr.wikipedia.org",
  templates: {
    ...en.templates,
    ...LIEN_WEB,
    more: [
      { ...LIEN_WEB, citations: ["Lien brisé"], alive_name: "Lien web" },
      { ...LIEN_WEB, citations: ["Article"], dead_parameter: [], takes_tag: false },
      {
        ...plainLinks("Ouvrage", "Chapitre"),
        url: ["lire en ligne", "url", "url texte"],
        other_url: ["présentation en ligne"],
      },
      { ...CS1, citations: ["Cite *"], takes_tag: false },
      plainLinks("URL", "Site officiel"),
    ],
    date_format: DMY,
    date_formats: [DMY, ISO],
    date_notices: {},
    access_words: ["consulté", "accédé"],
    dead_tag: "{{Lien brisé |url=$url |titre=$label |brisé le=%-d %B %Y}}",
    dead_tag_aliases: ["Lien brisé", "Lien mort", "Dead link"],
    rescued_link: "{{Lien archive |url=$url |titre=$label |horodatage archive=$timestamp}}",
    copy_note: ["([$copy archive])"],
    archive_notes: ["Lien archive", "Webarchive", "Wayback"],
    quotations: ["Citation", "Citation bloc", "Citation étrangère", "Citation étrangère bloc", "Code"],
    in_use: ["En cours", "En travaux"],
  },
  summaries: {
    prefix: "Doorknock : ",
    https: "passage en https ($count)",
    moved: "nouvelle adresse ($count)",
    archive: "archive d'un lien brisé ($count)",
    unreachable: "ajout d'une archive ($count)",
    dead: "lien brisé signalé ($count)",
    alive: "lien de nouveau accessible ($count)",
  },
};

const commons: Preset = {
  host: "commons.wikimedia.org",
  templates: {
    ...en.templates,
    more: [
      {
        ...BLANK,
        citations: ["Information", "Artwork", "Photograph", "Art Photo", "Book", "Map"],
        text: ["source", "author", "permission", "references"].flatMap((name) => [name, capitalized(name)]),
      },
    ],
    date_formats: [ISO],
    date_notices: {},
    // A file's source is evidence for its licence, so the address stays.
    rescued_link: "[$url $label] {{Webarchive|url=$copy|date=$date}}",
    hands_off: [...en.templates.hands_off, "LicenseReview", "FlickreviewR", "Flickrreview"],
  },
  summaries: en.summaries,
};

function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export const PRESETS = { en, de, fr, commons };
