/** Reading the form for a one-off check. */

import { z } from "zod";
import { CheckedPage, SUBJECT_FIELDS } from "../../../api/check-input.ts";
import { DEFAULT_TERMS, type Terms } from "../../../checks/check.ts";
import type { Subject } from "../../../checks/start.ts";
import { invalidField } from "../../../contract/problem.ts";
import type { Env } from "../../../platform/env.ts";
import { findAddressFault } from "../../../rules/address/guard.ts";
import { readListedUrls, UnreadableList } from "../../../rules/url-list.ts";
import { describeResult, unasked } from "../../../rules/verdict/result.ts";

/** The replacements that the app looks for unless told otherwise. */
export const REPAIRS: Terms["suggest"] = ["archive", "rewritten"];

/** Whoever presses the button wants to know how things are now. */
export const ONE_OFF_TERMS: Terms = { ...DEFAULT_TERMS, maxAge: 0, suggest: REPAIRS };

export const CheckForm = z.object({
  page: CheckedPage.optional(),
  list: z.string().default(""),
  // A browser sends an empty field when no file was chosen.
  file: z.union([z.file(), z.string()]).optional(),
});

export async function subjectOf(env: Env, { page, list, file }: z.output<typeof CheckForm>): Promise<Subject> {
  if (page !== undefined) return { kind: "page", ...page, target: requireReachable(env, "page", page.target) };
  const urls = list.trim() === "" ? [] : readList("list", new TextEncoder().encode(list), "The list");
  if (file instanceof File && file.name !== "") urls.push(...readList("file", await file.bytes(), file.name));
  if (urls.length === 0) throw invalidField("list", "Paste some addresses, or choose a file.");
  const { data: links = [], error } = SUBJECT_FIELDS.urls.safeParse([...new Set(urls)]);
  if (error) throw invalidField("list", error.issues.map((issue) => issue.message).join(" "));
  return { kind: "urls", links };
}

/** Says at once what a check would only find out. */
export function requireReachable(env: Env, field: string, url: string): string {
  const fault = findAddressFault(url, env.OWN_HOSTS ?? []);
  if (fault) throw invalidField(field, describeResult(unasked(fault, Date.now())));
  return url;
}

function readList(field: string, bytes: Uint8Array, name: string): string[] {
  try {
    return readListedUrls(bytes, name).map(({ url }) => url);
  } catch (error) {
    throw error instanceof UnreadableList ? invalidField(field, error.message) : error;
  }
}
