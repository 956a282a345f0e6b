/** Fields and query parameters that several resources take. */

import { z } from "zod";
import { LIMITS, SECOND_MS } from "../rules/limits.ts";
import { VERDICTS } from "../rules/verdict/reasons.ts";

/** For text that is shown in pages, mail subjects and terminals. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim();
}

export const Name = z.string().overwrite(oneLine).min(1, "Give a name.").max(200).meta({ example: "Harbour club" });

/** What a caller knows a link or a document by. */
export const CallersId = z.union(
  [z.string().min(1).max(200), z.int()],
  "Give an id as a whole number, or as text of up to 200 characters.",
);

const METADATA = { keys: 50, keyLength: 40, valueLength: 500 };

export const Metadata = z
  .record(
    z.string().min(1).max(METADATA.keyLength),
    z
      .union([z.string(), z.number(), z.boolean()], "Give text or a number.")
      .transform(String)
      .refine((text) => text.length <= METADATA.valueLength, `A value has at most ${METADATA.valueLength} characters.`),
    {
      error: ({ code }) => (code === "invalid_key" ? `A key has 1 to ${METADATA.keyLength} characters.` : undefined),
    },
  )
  .refine((pairs) => Object.keys(pairs).length <= METADATA.keys, `Give at most ${METADATA.keys} keys.`)
  .describe(`Up to ${METADATA.keys} keys and values of your own, which come back as text. Reports do not show them.`);

/** Read it with `requireHost`. */
export const TypedHost = z
  .string()
  .max(LIMITS.urlLength)
  .meta({ description: "A host name, or any address on the host.", example: "example.org" });

export const VerdictFilter = wordsParameter(VERDICTS).describe("One verdict, or several with commas between.");

/** Proxies and clients commonly give up on a request after a minute. */
const LONGEST_WAIT_SECONDS = 30;

/** Given in seconds. */
export const WaitMs = optionalParameter(
  z.coerce
    .number()
    .min(0)
    .max(LONGEST_WAIT_SECONDS, `Wait ${LONGEST_WAIT_SECONDS} seconds at most, and then ask again.`)
    .transform((seconds) => seconds * SECOND_MS),
);

/** One of `words`, in any letter case. */
export function word<const Words extends readonly string[]>(words: Words): z.ZodType<Words[number]> {
  return z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(words));
}

/** A query parameter that is present but empty, as in `?cursor=`, counts as absent. */
export function optionalParameter<Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<z.ZodOptional<Schema>> {
  return z.preprocess((value) => (value === "" ? undefined : value), schema.optional());
}

/** Some of `words`, with commas between or by repeating the parameter. */
export function wordsParameter<const Words extends readonly string[]>(
  words: Words,
): z.ZodType<Words[number][] | undefined> {
  const split = (value: unknown): unknown => (value ? [...new Set(String(value).split(","))] : undefined);
  const param = { style: "form", explode: false };
  return z.preprocess(split, z.array(word(words)).max(20).optional()).meta({ param });
}

export const Flag = optionalParameter(z.stringbool().meta({ type: "boolean" }));
