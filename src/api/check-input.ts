/** The fields that say what to check and how. Checks and monitors share them. */

import { z } from "zod";
import type { NewLink } from "../checks/check.ts";
import { DEFAULT_TERMS } from "../checks/check.ts";
import type { Subject } from "../checks/start.ts";
import { KEEP_STATUS_MS } from "../checks/status-records.ts";
import { SUGGESTED_ON_REQUEST } from "../contract/checks.ts";
import { Problem } from "../contract/problem.ts";
import { fromTyped, lacksScheme, parseAddress } from "../rules/address/address.ts";
import { looksLikeRegExp } from "../rules/address/excludes.ts";
import { withoutPasswords } from "../rules/address/passwords.ts";
import { CRAWL, DAY_MS, LIMITS } from "../rules/limits.ts";
import { DEPTHS } from "../rules/verdict/result.ts";
import { CallersId, word } from "./fields.ts";

const TypedAddress = z
  .string()
  .max(LIMITS.urlLength, `An address has at most ${LIMITS.urlLength} characters.`)
  .refine((text) => parseAddress(fromTyped(text)) !== null, "Give a web address, such as https://example.org/page.");

export const PageAddress = TypedAddress.transform(fromTyped);

/** A page to be checked, which is tried over http too if it was typed with no scheme. */
export const CheckedPage = TypedAddress.transform((text) => ({
  target: fromTyped(text),
  isSchemeGuessed: lacksScheme(text),
}));

const CitedAt = z.union([z.iso.date(), z.iso.datetime({ offset: true })], "Give a date such as 2019-03-28.");

const Entry = z.strictObject({ url: z.string(), citedAt: CitedAt.nullish() });
const ENTRY_RULE = "Give a URL as a string, or as {url, citedAt} with a date such as 2019-03-28.";

/** A monitor's list. */
export const WatchedUrls = z
  .array(z.union([z.string(), Entry], ENTRY_RULE))
  .max(LIMITS.links, `Send at most ${LIMITS.links} URLs at a time.`)
  .transform((entries) => toNewLinks(entries).map(({ url, citedAt }) => ({ url, citedAt })));

const Urls = z
  .array(
    z.union(
      [z.string(), Entry.extend({ id: CallersId.nullish() })],
      `${ENTRY_RULE} It can also have an id: a whole number, or text of up to 200 characters.`,
    ),
  )
  .transform(toNewLinks)
  .refine((links) => links.length > 0, "Give at least one URL.")
  .refine((links) => links.length <= LIMITS.links, `A list has at most ${LIMITS.links} URLs. Split it.`);

export const SUBJECT_FIELDS = {
  page: CheckedPage.optional().describe("Checks the links on this page."),
  urls: Urls.optional().describe(
    "Checks these links. Each comes back in a link's `inputs`, with its `id`. `citedAt` helps to choose an archive copy.",
  ),
  site: PageAddress.optional().describe("Crawls the site from this page. Needs proof of control."),
};

const ExcludePattern = z
  .string()
  .trim()
  .max(500)
  .refine((pattern) => !looksLikeRegExp(pattern), "Give plain text with * for anything, not a regular expression.");

export const TERMS_FIELDS = {
  depth: word(DEPTHS)
    .default(DEFAULT_TERMS.depth)
    .describe(
      "`content` reads each page, to find error pages that answer 200 and missing fragments. `status` does not.",
    ),
  maxAge: z
    .int()
    .min(0)
    .default(DEFAULT_TERMS.maxAge)
    .describe(`Seconds for which an earlier ok answer will do. None is kept over ${KEEP_STATUS_MS / DAY_MS} days.`),
  exclude: z
    .array(ExcludePattern)
    .max(100)
    .transform((patterns) => patterns.filter(Boolean))
    .default([])
    .describe("Addresses that contain one of these are skipped. `*` stands for any text."),
  suggest: z.array(word(SUGGESTED_ON_REQUEST)).max(10).default([]).describe("Repairs that take further requests."),
  maxPages: z.int().min(1).max(CRAWL.mostPages).optional().describe(`For a crawl: ${CRAWL.defaultPages} by default.`),
};

interface SubjectFields {
  page?: z.output<typeof CheckedPage>;
  urls?: NewLink[];
  site?: string;
}

/** By field: the subject that it gives, if it was sent. */
export function subjectsIn({ page, urls, site }: SubjectFields): Record<keyof SubjectFields, Subject | undefined> {
  return {
    page: page && { kind: "page", ...page },
    urls: urls && { kind: "urls", links: urls },
    site: site === undefined ? undefined : { kind: "site", target: site },
  };
}

export function exactlyOne<Value>(byField: Record<string, Value | undefined>): Value {
  const [value, another] = Object.values(byField).filter((one) => one !== undefined);
  if (value !== undefined && another === undefined) return value;
  const fields = Object.keys(byField);
  const message = `Give exactly one of ${new Intl.ListFormat("en-GB").format(fields)}.`;
  throw new Problem("invalid-request", message, { errors: fields.map((field) => ({ field, message })) });
}

/** A bad URL stays in the list and gets its own verdict. An overlong one keeps just enough to show that it is. */
function toNewLinks(entries: (string | (z.output<typeof Entry> & { id?: string | number | null }))[]): NewLink[] {
  const shortened = (text: string): string => text.slice(0, LIMITS.urlLength + 1).toWellFormed();
  return entries.flatMap((entry) => {
    const { url: typed, citedAt, id } = typeof entry === "string" ? { url: entry } : entry;
    const url = shortened(fromTyped(typed));
    // A login can be spelt in many ways, and only its normal form is sure to hold no password.
    const input = typed.includes("@") && URL.parse(url)?.username ? url : shortened(withoutPasswords(typed));
    const inputs = [{ ...(input !== url && { input }), ...(id != null && { id }) }];
    return url === "" ? [] : { url, citedAt: citedAt ? Date.parse(citedAt) : undefined, inputs };
  });
}
