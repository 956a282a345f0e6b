/** Dates as a wiki's editors write them, in English or in the wiki's language. */

const MONTHS = Array.from({ length: 12 }, (_, month) => Date.UTC(2001, month, 1));
const DAY = String.raw`\d\d?(?:st|nd|rd|th|er|\.)?`;
const NUMERIC = String.raw`\d{4}-\d\d?-\d\d?(?!\d)|\b\d\d?\. ?\d\d?\. ?\d{4}|\d{4}年\d\d?月\d\d?`;

/** A date that an editor wrote. */
export interface WrittenDate {
  /** As `2019-03-28`. */
  day: string;
  text: string;
}

export class WikiDates {
  /** Every spelling of a month's name, in lower case, with the month's number. */
  private readonly months = new Map<string, number>();
  private readonly monthName: Intl.DateTimeFormat;
  private readonly isFrench: boolean;
  /** A date in running text. */
  private readonly inText: RegExp;

  /** `language` is a code such as `de`. English stands in for one that is not known. */
  constructor(language: string) {
    const locales = [language.match(/^[a-z]{2,3}(?=-|$)/)?.[0] ?? "en", "en", "en-GB"];
    this.isFrench = locales[0] === "fr";
    this.monthName = new Intl.DateTimeFormat(locales, { month: "long", timeZone: "UTC", calendar: "gregory" });
    for (const locale of locales) {
      for (const month of ["short", "long"] as const) {
        // Many languages inflect the name after a day.
        for (const day of [undefined, "numeric"] as const) this.learn(locale, { month, day });
      }
    }
    const name = [...this.months.keys()]
      .filter((name) => /^\p{L}/u.test(name))
      .map(RegExp.escape)
      .join("|");
    const named = String.raw`(?:\b${DAY} ?)?(?<!\p{L})(?:${name})\.?,? (?:${DAY},? )?\d{4}\b`;
    this.inText = new RegExp(`${NUMERIC}|${named}`, "giu");
  }

  /** The day as `2019-03-28`, or undefined if it can't be told: `03/04/2019` may be either of two. */
  read(written: string): string | undefined {
    const [year, month, day = 1] = this.partsOf(written.toLowerCase());
    if (!year || !month) return undefined;
    const date = new Date(Date.UTC(year, month - 1, day));
    return date.getUTCMonth() === month - 1 ? date.toISOString().slice(0, 10) : undefined;
  }

  /** The first date in a stretch of wikitext, be its parts linked or given to a template. */
  find(wikitext: string): WrittenDate | undefined {
    const plain = wikitext
      .replace(/https?:[^\s|\]}]*/gi, "")
      .replace(/\[\[|\]\]/g, "")
      .replace(/(?:&nbsp;|[\s|{}])+/g, " ");
    for (const [text] of plain.matchAll(this.inText)) {
      const day = this.read(text);
      if (day) return { day, text };
    }
    return undefined;
  }

  /** The one of these formats in which a date is written. */
  formatOf(written: string, formats: readonly string[]): string | undefined {
    return formats.find((format) => shapeOf(this.write(format, new Date(0))) === shapeOf(written));
  }

  /** Fills in `%Y`, `%m`, `%d`, `%-d` and `%B`, as strftime does. */
  write(pattern: string, date: Date): string {
    const [year = "", month = "", day = ""] = date.toISOString().split(/[-T]/);
    const shortDay = day === "01" && this.isFrench && pattern.includes("%-d %B") ? "1er" : String(Number(day));
    const fields = { Y: year, m: month, d: day, "-d": shortDay, B: this.monthName.format(date) };
    return pattern.replace(/%(Y|m|d|-d|B)/g, (_, field: keyof typeof fields) => fields[field]);
  }

  private learn(locale: string, options: Intl.DateTimeFormatOptions): void {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC", calendar: "gregory" });
    for (const [index, time] of MONTHS.entries()) {
      const name = format.formatToParts(time).find(({ type }) => type === "month")?.value ?? "";
      this.months.set(name.toLowerCase().replace(/\.$/, ""), index + 1);
    }
  }

  private partsOf(text: string): (number | undefined)[] {
    const yearFirst = /^(\d{4})[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?))?(?!\d)/.exec(text);
    if (yearFirst) return yearFirst.slice(1).map((part) => Number(part) || undefined);
    const dayFirst = /^(\d\d?)\. ?(\d\d?)\. ?(\d{4})$/.exec(text);
    if (dayFirst) return dayFirst.slice(1).map(Number).reverse();
    const month = text.match(/[\p{L}\p{M}]+/gu)?.findLast((word) => this.months.has(word));
    const [year, day] = [/\b\d{4}\b/, /\b\d\d?(?!\d)/].map((pattern) => Number(pattern.exec(text)?.[0]) || undefined);
    return [year, this.months.get(month ?? ""), day];
  }
}

/** Such as `D M Y` for both `5 May 2013` and `01st Sept. 2001`. */
function shapeOf(date: string): string {
  return date.replace(/(\d{4})|(\d\d?)(?:st|nd|rd|th|er)?|[\p{L}\p{M}]+\.?|,/gu, (part, year, number) =>
    part === "," ? "" : year ? "Y" : number ? "D" : "M",
  );
}
