import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Case, COPY, copyOf, GONE, openSandbox, type Sandbox, SILENT, TWIN, today, U, UP } from "./sandbox.ts";
import { FRENCH, GERMAN } from "./templates.ts";
import { startWiki, type Wiki } from "./wiki.ts";

const TIME = "20190302101500";
const TOT = `{{Toter Link |datum=${today("sv", { year: "numeric", month: "2-digit" })} |url=${GONE}}}`;
const ARCHIV = `|archiv-url=${COPY} |archiv-datum=2019-03-02`;

const GERMAN_CASES: Case[] = [
  [`{{Internetquelle |url=${U} |titel=T}}`, `{{Internetquelle |url=${U} |titel=T ${ARCHIV} |offline=ja}}`],
  [`{{Vorlage:Internetquelle |url=${U} |offline=1}}`, `{{Vorlage:Internetquelle |url=${U} |offline=1 ${ARCHIV}}}`],
  [`{{Internetquelle |url=${GONE} |offline= |titel=T}}`, `{{Internetquelle |url=${GONE} |offline=ja |titel=T}}`],
  [`{{Internetquelle |url=${TWIN} |offline=ja |titel=T}}`, `{{Internetquelle |url=${TWIN} |titel=T}}`],
  [
    `{{Internetquelle |url=${SILENT} |abruf=2012-07-01}}`,
    `{{Internetquelle |url=${SILENT} |abruf=2012-07-01 |archiv-url=${copyOf(SILENT, "2012")} |archiv-datum=2012-06-07}}`,
  ],
  [`{{cite web |url=${U}}}`, `{{cite web |url=${U} |archiveurl=${COPY} |archivedate=2019-03-02}}`],
  [`[${U} ''Karte''] {{Toter Link|url=${U}|date=2018-04}}`, `{{Webarchiv |url=${U} |text=''Karte'' |wayback=${TIME}}}`],
  [
    `<ref>[${U} Karte], abgerufen am 5. Mai 2009.</ref>`,
    `<ref>{{Webarchiv |url=${U} |text=Karte |wayback=20090601000000}}, abgerufen am 5. Mai 2009.</ref>`,
  ],
  [`[${U} a | b]`, `[${U} a | b] {{Webarchiv |url=${U} |text=Archivversion |wayback=${TIME}}}`],
  [`{{Literatur |Online=[${U} PDF]}}`, `{{Literatur |Online={{Webarchiv |url=${U} |text=PDF |wayback=${TIME}}}}}`],
  [`[${GONE} Aushang]`, `[${GONE} Aushang] ${TOT}`],
  [`[${TWIN} a] {{Toter Link |url=${TWIN}}}`, `[${TWIN} a]`],
  [`[${TWIN} a]; {{Toter Link |url=${GONE} |text=b}}`],
  [`{{Zitat|Siehe [${U} hier]}} {{Internetquelle |url=${TWIN} |zitat=${UP}}}`],
  [`{{In Bearbeitung}} [${UP} a]`],
];

const BRISE = `brisé le=${today("fr", { day: "numeric", month: "long", year: "numeric" })}`;
const ARCHIVE = `|archive-url=${COPY} |archive-date=2 mars 2019`;

const FRENCH_CASES: Case[] = [
  [`{{Lien web |url=${U} |titre=T}}`, `{{Lien web |url=${U} |titre=T ${ARCHIVE} |${BRISE}}}`],
  [`{{Modèle:Lien web |url=${GONE} |titre=T}}`, `{{Modèle:Lien web |url=${GONE} |titre=T |${BRISE}}}`],
  [`{{Lien web |url=${UP} |titre=T |brisé le=1er mai 2020}}`, `{{Lien web |url=${TWIN} |titre=T}}`],
  [
    `{{Article |lire en ligne=${U} |consulté le={{date|1er|juillet|2012}}}}`,
    `{{Article |lire en ligne=${U} |consulté le={{date|1er|juillet|2012}} |archive-url=${copyOf(U, "2012")} |archive-date=7 juin 2012}}`,
  ],
  [`{{Ouvrage |lire en ligne=${U}}} {{Article |url=${GONE}}}`],
  [`[${U} Carte]`, `{{Lien archive |url=${U} |titre=Carte |horodatage archive=${TIME}}}`],
  [`<ref>${U}</ref>`, `<ref>${U} ([${COPY} archive])</ref>`],
  [`[${GONE} Avis]`, `{{Lien brisé |url=${GONE} |titre=Avis |${BRISE}}}`],
  [`[${GONE} Avis] {{Lien brisé}}`],
  [`{{Lien brisé |url=${U} |titre=T |site=S}}`, `{{Lien web |url=${U} |titre=T |site=S ${ARCHIVE} |${BRISE}}}`],
  [`{{Lien brisé |url=${TWIN} |titre=T |brisé le=2020}}`, `{{Lien web |url=${TWIN} |titre=T}}`],
  [`{{Lien brisé |url=${U}}}`],
  [`[${TWIN} a] {{Lien brisé |url=${TWIN}}}`, `[${TWIN} a]`],
  [`{{Citation|Voir [${U} ici] et ${UP}}}`],
  [`{{En cours}} [${UP} a]`],
];

describe.each([
  { language: "de", templates: GERMAN, cases: GERMAN_CASES },
  { language: "fr", templates: FRENCH, cases: FRENCH_CASES },
])("on a wiki in $language", ({ language, templates, cases }) => {
  let wiki: Wiki;
  let sandbox: Sandbox;
  beforeAll(async () => {
    wiki = await startWiki({ language, templates });
    sandbox = await openSandbox(wiki, `preset = "${language}"`);
  });
  afterAll(() => wiki?.stop());

  test.each(cases.map(([before, after = before]) => [before, after]))("%s", async (before, after) => {
    const { wikitext, left } = await sandbox.repair(before);
    expect(wikitext, left.join()).toBe(after);
    expect((await sandbox.repair(after)).wikitext).toBe(after);
  });
});
