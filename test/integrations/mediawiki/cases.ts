// Wikitext for a wiki with the English preset, and what the bot makes of it.
import { type Case, COPY, copyOf, GONE, NEW, OLD, SILENT, TAG, TWIN, U, UP } from "./sandbox.ts";

const ARCHIVED = `archive-url=${COPY}|archive-date=2019-03-02`;
export const NOTE = `{{Webarchive|url=${COPY}|date=2019-03-02}}`;
const ref = (text: string) => `<ref>${text}</ref>`;
const inRefs = (...cases: Case[]) => cases.map(([before, after]): Case => [ref(before), after && ref(after)]);

export const CASES: Record<string, Case[]> = {
  "an upgrade changes only the scheme": [
    ["[HTTP://UP.test:80/tides x]", "[https://UP.test/tides x]"],
    ["http://up.test:80/ http://up.test:80", "https://up.test/ https://up.test"],
    [`{{cite web|url=${UP}|lay-url=${UP}}} {{URL|${UP}}}`, `{{cite web|url=${TWIN}|lay-url=${TWIN}}} {{URL|${TWIN}}}`],
  ],
  "a rescued link loses its tag, and edits never overlap": [
    [`[${U} Chart] {{Broken link|url=${U}}}`, `[${COPY} Chart]`],
    [`[${U} a] {{linkrot|date=May 2020}}`, `[${COPY} a]`],
    [`[${U} a {{dl}}] <small>{{dl}}</small>.`, `[${COPY} a].`],
    [`${U} {{dead link}}and`, `${U} ${NOTE} and`],
    [`${ref(`[${U} a]`)}{{dead link}}`, ref(`[${COPY} a]`)],
    ...inRefs([`[${U} a]\n{{dead link}}`, `[${COPY} a]`]),
  ],
  "a citation gains a copy, in its own spacing": [
    [`{{cite web|url=${U}|title=T}}`, `{{cite web|url=${U}|title=T|${ARCHIVED}}}`],
    [`{{cite web|url=${U}|title=T|}}`, `{{cite web|url=${U}|title=T|${ARCHIVED}|}}`],
    [
      `{{Cite_news\n | url   = ${U}\n | title = T\n}}`,
      `{{Cite_news\n | url   = ${U}\n | title = T\n | archive-url = ${COPY}\n | archive-date = 2019-03-02\n}}`,
    ],
    [
      `{{cite web |url=${U} |archiveurl= |archivedate=}}`,
      `{{cite web |url=${U} |archiveurl=${COPY} |archivedate=2019-03-02}}`,
    ],
    [
      `{{cite web | url = ${U} | archive-url = | archive-date = }}`,
      `{{cite web | url = ${U} | archive-url = ${COPY} | archive-date = 2019-03-02 }}`,
    ],
    [`{{cite web|url=${U}|archive-date=}}`, `{{cite web|url=${U}|archive-date=2019-03-02|archive-url=${COPY}}}`],
    [
      `{{box|{{cite web|title={{lang|fr|b}}<nowiki>}}</nowiki>|url=${U}<!-- |archive-url=x}} -->}}|b=c}}`,
      `{{box|{{cite web|title={{lang|fr|b}}<nowiki>}}</nowiki>|url=${U}<!-- |archive-url=x}} -->|${ARCHIVED}}}|b=c}}`,
    ],
  ],
  "a dead link without a copy is tagged once": [
    [`[${GONE} a {{lang|fr|b}} [[c]] d].`, `[${GONE} a {{lang|fr|b}} [[c]] d] ${TAG}.`],
    [`See ${GONE}.`, `See ${GONE} ${TAG}.`],
    [`[${GONE}] [http://b.test/to-home] {{dl}}`, `[${GONE}] ${TAG} [http://b.test/to-home] {{dl}}`],
    ...inRefs(
      [`{{cite web\n|url=${GONE}\n}}`, `{{cite web\n|url=${GONE}\n}} ${TAG}`],
      [`[${GONE} a], 2010. {{lang|de|b}} {{Dead link}}`],
    ),
    [`${ref(`[${GONE} a]`)}{{dead link}}`],
  ],
  "what editors have settled is left": [
    [`{{cite web|url=${U}}}{{cbignore}}`],
    [`{{cite web|url=${UP}}}{{cbignore|bot=medic}}`],
    [`{{cite web|url=${U}|archive-url=<!-- no -->}}`],
    [`{{cite web|url=${UP}|url-status=usurped}}`],
    [`{{cite web|url=${U}|deadurl=unfit}}`],
    [`{{usurped|1=[${U} a]}}`],
  ],
  "quoted text and code are left": [
    [`{{cite web|title=T|quote=See ${U} and [${GONE} b] or {{lang|fr|[${UP} c]}}}}`],
    [`{{Quote|See [${U} a] ${GONE} ${UP}}}`],
    [`{{Epigraph|See [${U} a]}}`],
    [`<blockquote>[${U} a] ${GONE}</blockquote>`],
    [`<code>${U}</code> <code>${UP}</code>`],
    [`Run:\n curl ${UP}`],
    [`It said "write to ${UP} today".`],
    [`{{Quote|Words.${ref(`[${U} a]`)}}}`, `{{Quote|Words.${ref(`[${COPY} a]`)}}}`],
  ],
  "a parameter gets only what its template provides for": [
    [`{{cite web|title=T|website=${U}|work=${UP}|publisher=[${GONE} P]}}`],
    [`{{URL|${U}}} {{URL|${GONE}}}`],
    [`{{cite book|chapter-url=${U}}}`, `{{cite book|chapter-url=${U}|${ARCHIVED}}}`],
    [`{{cite book|url=${U}|chapter-url=${TWIN}}}`],
    [`{{cite book|url=${TWIN}|chapter-url=${GONE}}}`],
    [`{{cite web|url=${TWIN}|lay-url=${GONE}}} {{cite web|url=${TWIN}|lay-url=${U}}}`],
    [`{{Link|url=${U}}} {{Link|url=${UP}}} {{Link|${GONE}}} {{Link|${OLD}}}`],
    [`{{Box\n| website = ${GONE}\n}}`],
    [`{{Box\n| website = [${U} Site]\n}}`, `{{Box\n| website = [${COPY} Site]\n}}`],
    [`[https://proxy.test/?to=${U} a]`],
  ],
  "a bare address stays readable": inRefs([U, `${U} ${NOTE}`], [`Chart, ${U}.`, `Chart, ${U} ${NOTE}.`]),
  "a status that says live is corrected": [
    [`{{cite web|url=${U}|deadurl=no}}`, `{{cite web|url=${U}|deadurl=yes|${ARCHIVED}}}`],
    [`{{cite web|url=${U}|dead-url=no|${ARCHIVED}}}`, `{{cite web|url=${U}|dead-url=yes|${ARCHIVED}}}`],
    [`{{cite web|url=${U}|url-status=live|${ARCHIVED}}}`, `{{cite web|url=${U}|url-status=dead|${ARCHIVED}}}`],
    [`{{cite web|url=${GONE}|url-status=live}}`, `{{cite web|url=${GONE}|url-status=dead}} ${TAG}`],
  ],
  "the copy is the one nearest the link's date": inRefs(
    [`[${U} Chart]. Retrieved 5 May 2009.`, `[${copyOf(U, "2009")} Chart]. Retrieved 5 May 2009.`],
    [
      `[${U} a], 2 May 2005, accessed [[May 5]], [[2013]]`,
      `[${copyOf(U, "2012")} a], 2 May 2005, accessed [[May 5]], [[2013]]`,
    ],
    [`Post (May 2005). [${U} a] {{dl|date=May 2020}}`, `Post (May 2005). [${copyOf(U, "2005")} a]`],
    [
      `{{cite web|url=${U}|date=2009-05-05}}`,
      `{{cite web|url=${U}|date=2009-05-05|archive-url=${copyOf(U, "2009")}|archive-date=2009-06-01}}`,
    ],
  ),
  "template redirects and prefixes are followed": [
    [`{{Citeweb|url=${U}}}`, `{{Citeweb|url=${U}|${ARCHIVED}}}`],
    [`{{ template : cite_web |url=${U}}}`, `{{ template : cite_web |url=${U} |${ARCHIVED.replace("|", " |")}}}`],
  ],
  "TemplateData names a template's parameters": [
    [`{{Cite fonte|ligação=${U}}}`, `{{Cite fonte|ligação=${U}|arquivourl=${COPY}|archive-date=2019-03-02}}`],
    [
      `{{Kilde|adresse=${U}|lest=2012-06-10}}`,
      `{{Kilde|adresse=${U}|lest=2012-06-10|arkiv=${copyOf(U, "2012")}|arkivdato=2012-06-07}}`,
    ],
    [`{{Kilde|adresse=${UP}}}`],
  ],
  "a working address comes before a copy": [
    [`[${OLD} Fares] {{dead link}}{{dl}}`, `[${NEW} Fares]`],
    [`{{cite web|url=${OLD}}}`, `{{cite web|url=${NEW}}}`],
  ],
  "a link that has a copy gets no second": inRefs(
    [`{{cite web|url=${U}|archive-url=https://elsewhere.test/1}}`],
    [`{{cite web|url=${UP}|archive-url=https://elsewhere.test/1}}`],
    [`[${U} a] ([${COPY} archived])`],
    [`[${U} a] ([https://archive.today/Ab3de archived])`],
    [`[https://www.webcitation.org/5xYz Archived] from [${U} the original]`],
    [`[${U} a], Post. [https://archive.ph/20130101/https://www.lost.test/chart/ copy]`],
    [`[${U} a] {{webarchive|url=https://elsewhere.test/1}}`],
    [`{{cite web|url=${U}}} Post. {{webarchive|url=https://archive.is/Ab3de}}`],
  ),
  "a copy of something else is no help": [
    ...[`. See also`, ` [https://b.test/ b]`, ""].flatMap((between) => {
      const rest = `${between} {{webarchive|url=${copyOf("http://other.test/")}}}`;
      return inRefs([`[${U} a]${rest}`, `[${COPY} a]${rest}`]);
    }),
    [`[${U} a]\n[${COPY} b]`, `[${COPY} a]\n[${COPY} b]`],
  ],
  "a link that works again loses its tag": [
    [`[${TWIN} a] {{dead link|date=May 2020}}.`, `[${TWIN} a].`],
    [`{{cite web|url=${UP}}}{{dead link}}`, `{{cite web|url=${TWIN}}}`],
    [`[http://up.test/to-home a] {{dead link}}`],
    [`[${TWIN} a], {{lang|en|video}} {{dead link}}`],
    [`{{cite web|url=${TWIN}|lay-url=${GONE}}} {{dead link}}`],
  ],
  "an unreachable link gets its copy, and is not called dead": [
    [`[${SILENT} Log]`, `[${SILENT} Log] {{Webarchive|url=${copyOf(SILENT)}|date=2019-03-02}}`],
    [
      `{{cite web|url=${SILENT}}}`,
      `{{cite web|url=${SILENT}|archive-url=${copyOf(SILENT)}|archive-date=2019-03-02|url-status=live}}`,
    ],
  ],
  "a reference is read wherever it stands, and on its own": [
    [
      `<ref name=a/><references><ref name=a>[${U} a]</ref></references>`,
      `<ref name=a/><references><ref name=a>[${COPY} a]</ref></references>`,
    ],
    [ref("{{Box|open") + ref("shut}}") + ref(`[${U} a]`), ref("{{Box|open") + ref("shut}}") + ref(`[${COPY} a]`)],
    [
      `<ref name=b>[${U} a]</ref><ref name="b">[${U} a]</ref>`,
      `<ref name=b>[${COPY} a]</ref><ref name="b">[${COPY} a]</ref>`,
    ],
  ],
};
