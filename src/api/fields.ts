/** Fields and query parameters that several resources take. */

import { z } from "zod";
import { LIMITS } from "../rules/limits.ts";
import { VERDICTS } from "../rules/verdict/reasons.ts";

/** It is shown in pages, mail subjects and terminals, so it is made one line. */
export const Name = z
  .string()
  .overwrite((text) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim())
  .min(1, "Give a name.")
  .max(200)
  .meta({ example: "Harbour club" });

/** Read it with `requireHost`. */
export const TypedHost = z
  .string()
  .max(LIMITS.urlLength)
  .meta({ description: "A host name, or any address on the host.", example: "example.org" });

export const VerdictFilter = wordsParameter(VERDICTS).describe("One verdict, or several with commas between.");

/** One of `words`, in any letter case. */
export function word<const Words extends readonly string[]>(words: Words): z.ZodType<Words[number]> {
  return z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(words));
}

/** A query parameter that is present but empty, as in `?cursor=`, counts as absent. */
export function optionalParameter<Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<z.ZodOptional<Schema>> {
  return z.preprocess((value) => (value === "" ? undefined : value), schema.optional());
}

/** Some of `words`, with commas between. */
export function wordsParameter<const Words extends readonly string[]>(
  words: Words,
): z.ZodType<Words[number][] | undefined> {
  const list = z.string().transform((text): unknown[] => [...new Set(text.split(","))]);
  return optionalParameter(list.pipe(z.array(word(words)).max(20)));
}
