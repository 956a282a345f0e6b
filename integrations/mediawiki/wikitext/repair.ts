/** Writes the service's advice into wikitext, and leaves every other character as it was. */

import { groupBy } from "../../../src/rules/groups.ts";
import type { Summaries } from "../settings.ts";
import type { Conventions, Mention } from "./mentions.ts";
import { parameterOf, type Span, type Template } from "./templates.ts";

export type Advice =
  { kind: "https"; url: string } | { kind: "archive"; url: string; capturedAt: Date } | { kind: "dead" };

export interface Repaired {
  wikitext: string;
  counts: Record<Advice["kind"], number>;
}

interface Edit extends Span {
  text: string;
}

/** What would end a link, or be read as a template, as italics or as a signature. */
const MARKUP = /[[\]<>"|{}\s]|'{2,}|~{3,}/g;

export function repair(
  wikitext: string,
  advice: ReadonlyMap<Mention, Advice>,
  conventions: Conventions,
  now: Date,
): Repaired {
  const counts = { https: 0, archive: 0, dead: 0 };
  const edits: Edit[] = [];
  // The links in one template share the place for a tag.
  for (const [endsAt, group] of groupBy([...advice], ([{ endsAt }]) => endsAt)) {
    for (const [mention, change] of group) {
      if (change.kind === "dead") continue;
      counts[change.kind]++;
      if (change.kind === "https") edits.push(upgrade(wikitext, mention, change.url));
      else if (mention.citation) edits.push(...addCopy(wikitext, mention.citation, change, conventions));
      else edits.push({ ...mention, text: asWikitext(change.url) });
    }
    const [dead, rescued] = ["dead", "archive"].map((kind) => group.find(([, change]) => change.kind === kind)?.[0]);
    if (dead?.takesTag && !dead.tag) {
      counts.dead++;
      // The space keeps the tag's text from joining a bare address.
      edits.push({
        start: endsAt,
        end: endsAt,
        text: ` ${conventions.dates.write(conventions.templates.dead_tag, now)}`,
      });
    } else if (!dead && rescued?.tag) edits.push(removal(wikitext, rescued.tag));
  }
  return { wikitext: applied(wikitext, edits), counts };
}

export function summaryOf({ counts }: Repaired, summaries: Summaries): string {
  const parts = (["https", "archive", "dead"] as const)
    .filter((kind) => counts[kind] > 0)
    .map((kind) => summaries[kind].replaceAll("$count", String(counts[kind])));
  return summaries.prefix + parts.join(", ");
}

/** The editor's own spelling stays, unless more than the scheme differs. */
function upgrade(wikitext: string, { start, end, url }: Mention, twin: string): Edit {
  const respelled = wikitext.slice(start, end).replace(/^(?:http:)?\/\/([^/?#]*?)(?::80)?(?=[/?#]|$)/i, "https://$1");
  return { start, end, text: twin === url.replace("http:", "https:") ? respelled : asWikitext(twin) };
}

function addCopy(
  wikitext: string,
  citation: Template,
  copy: { url: string; capturedAt: Date },
  { templates, dates }: Conventions,
): Edit[] {
  const edits = [
    setParameter(wikitext, citation, templates.archive_url, asWikitext(copy.url)),
    setParameter(wikitext, citation, templates.archive_date, dates.write(templates.date_format, copy.capturedAt)),
  ];
  // With `live`, the citation would go on leading its readers to the dead address.
  const status = parameterOf(citation, ["url-status"])?.value;
  return status?.text === "live" ? [...edits, { ...status, text: "dead" }] : edits;
}

/** Fills the parameter if the template has it, and otherwise adds it at the end, spaced like the last one. */
function setParameter(wikitext: string, template: Template, names: [string, ...string[]], value: string): Edit {
  const present = parameterOf(template, names)?.value;
  if (present?.text) return { ...present, text: value };
  if (present) {
    const at = present.start + (wikitext.slice(present.start - 2, present.start + 1) === " = " ? 1 : 0);
    return { start: at, end: at, text: value };
  }
  const model = template.parameters.findLast(({ name, value }) => name !== "" && value.text !== "");
  const { pipeAt = template.start, value: { start: valueAt = pipeAt } = {} } = model ?? {};
  const before = wikitext.slice(template.start, pipeAt);
  const [, indent = "", left = "", right = ""] = /^\|( ?).*?( ?)=( ?)/s.exec(wikitext.slice(pipeAt, valueAt)) ?? [];
  const gap = before.slice(before.trimEnd().length).replace(/^\s*\n/, "\n");
  const at = template.start + wikitext.slice(template.start, template.end - 2).trimEnd().length;
  return { start: at, end: at, text: `${gap}|${indent}${names[0]}${left}=${right}${value}` };
}

/** Takes the space before the tag too, unless the address would then run into what follows. */
function removal(wikitext: string, { start, end }: Span): Edit {
  const hasSpareSpace =
    wikitext[start - 1] === " " && /^(?:[\s<|}]|[.,;:]?(?:[\s<]|$))/.test(wikitext.slice(end, end + 2));
  return { start: hasSpareSpace ? start - 1 : start, end, text: "" };
}

function asWikitext(url: string): string {
  return url.replace(MARKUP, (text) => Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&"));
}

/** Of two edits at one place, the one that fills a parameter comes before the one that adds the next. */
function applied(wikitext: string, edits: Edit[]): string {
  const adds = ({ text }: Edit): number => Number(/^\s*\|/.test(text));
  let result = "";
  let keptFrom = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || adds(a) - adds(b))) {
    result += wikitext.slice(keptFrom, start) + text;
    keptFrom = Math.max(keptFrom, end);
  }
  return result + wikitext.slice(keptFrom);
}
