import { compilePhrases, toWords } from "./words.ts";

/** What one language uses to say one thing. Lists are comma-separated; `fillers` are single words. */
export interface Vocabulary {
  /** What is said: "not found". */
  claims: string;
  /** What it is said of: "page". */
  subjects: string;
  /** What a page says to a visitor, and an article about such pages doesn't: "sorry", "make an offer". */
  appeals: string;
  /** Words that change nothing. */
  fillers: string;
}

export interface Statement {
  /** From our own table, so it is safe to keep. */
  claim: string;
  hasSubject: boolean;
  hasAppeal: boolean;
}

export interface Grammar {
  /** Reads words that make a claim and say nothing else: "Sorry, page not found", but not "Fix page not found". */
  read(words: string): Statement | null;
  findClaim(words: string): string | undefined;
  findSubject(words: string): string | undefined;
  findAppeal(words: string): string | undefined;
}

/** `borrowed` is what sites mix into any language, such as "Oops" and "404". */
export function compileGrammar(languages: Record<string, Vocabulary>, borrowed: string): Grammar {
  const vocabularies = Object.values(languages);
  const compile = (list: keyof Vocabulary): Grammar["findClaim"] =>
    compilePhrases(vocabularies.map((vocabulary) => vocabulary[list]).join(","));
  const [findClaim, findSubject, findAppeal] = [compile("claims"), compile("subjects"), compile("appeals")];
  const lexicons = vocabularies.map(
    (vocabulary) => new Set(toWords([...Object.values(vocabulary), borrowed].join(" ")).split(" ")),
  );

  function read(words: string): Statement | null {
    const each = words.split(" ");
    if (!lexicons.some((lexicon) => each.every((word) => lexicon.has(word)))) return null;
    const claim = findClaim(words);
    return claim ? { claim, hasSubject: !!findSubject(words), hasAppeal: !!findAppeal(words) } : null;
  }
  return { read, findClaim, findSubject, findAppeal };
}

/** The parts of a title: "Page not found | Harbour" has two. */
export function splitTitle(title: string): string[] {
  return title.split(/\s[-/~<>]+\s|[|｜–—·•»«›‹_：]|:+\s|(?<=[^ -~])-|-(?=[^ -~])/).filter((part) => part.trim());
}

/** A question mark ends none, since "Page not found? Try this" is advice. */
export function splitSentences(text: string): string[] {
  return text.split(/[.!…]+\s|[。！]|\s[-–—|/]\s/).filter((sentence) => sentence.trim());
}
