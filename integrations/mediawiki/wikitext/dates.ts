/** Dates as a wiki's editors write them, in English or in the wiki's language. */

const MONTHS = Array.from({ length: 12 }, (_, month) => Date.UTC(2001, month, 1));

export class WikiDates {
  /** Every spelling of a month's name, in lower case, with the month's number. */
  private readonly months = new Map<string, number>();
  private readonly monthName: Intl.DateTimeFormat;

  /** `language` is a code such as `de`. English stands in for one that is not known. */
  constructor(language: string) {
    const locales = [language.match(/^[a-z]{2,3}(?=-|$)/)?.[0] ?? "en", "en"];
    this.monthName = new Intl.DateTimeFormat(locales, { month: "long", timeZone: "UTC", calendar: "gregory" });
    for (const locale of locales) {
      for (const month of ["short", "long"] as const) {
        // Many languages inflect the name after a day.
        for (const day of [undefined, "numeric"] as const) this.learn(locale, { month, day });
      }
    }
  }

  /** The day as `2019-03-28`, or undefined if it can't be told: `03/04/2019` may be either of two. */
  read(written: string): string | undefined {
    const [year, month, day = 1] = this.partsOf(written.toLowerCase());
    if (!year || !month) return undefined;
    const date = new Date(Date.UTC(year, month - 1, day));
    return date.getUTCMonth() === month - 1 ? date.toISOString().slice(0, 10) : undefined;
  }

  /** Fills in `%Y`, `%m`, `%d`, `%-d` and `%B`, as strftime does. */
  write(pattern: string, date: Date): string {
    const [year = "", month = "", day = ""] = date.toISOString().split(/[-T]/);
    const fields = { Y: year, m: month, d: day, "-d": String(Number(day)), B: this.monthName.format(date) };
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
    const yearFirst = /^(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)/.exec(text);
    if (yearFirst) return yearFirst.slice(1).map(Number);
    const dayFirst = /^(\d\d?)\. ?(\d\d?)\. ?(\d{4})$/.exec(text);
    if (dayFirst) return dayFirst.slice(1).map(Number).reverse();
    const month = text.match(/[\p{L}\p{M}]+/gu)?.findLast((word) => this.months.has(word));
    const [year, day] = [/\b\d{4}\b/, /\b\d\d?(?!\d)/].map((pattern) => Number(pattern.exec(text)?.[0]) || undefined);
    return [year, this.months.get(month ?? ""), day];
  }
}
