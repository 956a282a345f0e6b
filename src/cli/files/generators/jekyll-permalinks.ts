import { type Fields, textField, textsField } from "../config/fields.ts";
import { basename, withoutExtension } from "../tree/paths.ts";
import { routeFrom } from "./routes.ts";

const STYLES: Record<string, string> = {
  date: "/:categories/:year/:month/:day/:title:output_ext",
  pretty: "/:categories/:year/:month/:day/:title/",
  ordinal: "/:categories/:year/:y_day/:title:output_ext",
  none: "/:categories/:title:output_ext",
};

interface Document {
  /** From the site's source. */
  source: string;
  /** What `:path` stands for. */
  path: string;
  collection: string;
  extension: string;
  fields: Fields;
  timeZone: string;
}

/** The site's `permalink` is the pattern of its posts. Pages take only its ending. */
export function styleOf(permalink: string): { pattern: string; suffix: string } {
  const pattern = STYLES[permalink] ?? permalink;
  return { pattern, suffix: /(\/|:output_ext)$/.exec(pattern)?.[0] ?? "" };
}

export function fillPermalink(
  template: string,
  { source, path, collection, extension, fields, timeZone }: Document,
): string {
  const name = withoutExtension(basename(source));
  const [, fileDate = "", title = name] = /^(\d{2,4}-\d\d?-\d\d?)-(.*)/.exec(name) ?? [];
  const slug = textField(fields, "slug") ?? title;
  const date = (): number[] =>
    localDate(textField(fields, "date") ?? fileDate, timeZone)
      .split(/\D/, 3)
      .map(Number);
  const categories = (): string[] => [
    ...(source.split("/_")[0]?.split("/") ?? []),
    ...textsField(fields, "category"),
    ...(typeof fields.categories === "string" ? fields.categories.split(/\s+/) : textsField(fields, "categories")),
  ];
  const values: Record<string, () => unknown> = {
    path: () => path,
    basename: () => name,
    output_ext: () => extension,
    collection: () => collection,
    name: () => slugified(name),
    slug: () => slugified(slug),
    title: () => slug.replace(/[^\p{M}\p{L}\p{Nd}._~!$&'()+,;=@]+/gu, "-").replace(/^-|-$/g, ""),
    categories: () => [...new Set(categories().map((category) => category.toLowerCase()))].join("/"),
    slugified_categories: () => categories().map(slugified).join("/"),
    year: () => date()[0],
    short_year: () => String(date()[0]).slice(-2),
    month: () => String(date()[1]).padStart(2, "0"),
    i_month: () => date()[1],
    day: () => String(date()[2]).padStart(2, "0"),
    i_day: () => date()[2],
    y_day: () => {
      const [year = 0, month = 0, day] = date();
      return String((Date.UTC(year, month - 1, day) - Date.UTC(year, 0, 0)) / 86_400_000).padStart(3, "0");
    },
  };
  return routeFrom(styleOf(template).pattern.replace(/:([a-z_]+)/g, (whole, key) => String(values[key]?.() ?? whole)));
}

/** A time with an offset may fall on another day where the site is built. */
function localDate(date: string, timeZone: string): string {
  if (!/:\d\d ?(Z|[+-]\d\d:?\d\d)$/.test(date)) return date;
  try {
    return new Date(date).toTemporalInstant().toZonedDateTimeISO(timeZone).toString();
  } catch {
    return date;
  }
}

function slugified(text: string): string {
  return text
    .replace(/[^\p{M}\p{L}\p{Nd}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .toLowerCase();
}
