/** What the commands give to `checkFiles`, and what they get back. */

import type { FoundLink, Source } from "../../rules/extraction/found-link.ts";

export interface FilesOptions {
  /** The folder that `/` stands for. By default the generator's site, else the repository or the named folder. */
  root?: string;
  /** The address at which the files are published. By default the one in the generator's config. */
  baseUrl?: string;
  /** Read the files as they are in this git revision. A named path that it lacks is passed over. */
  revision?: string;
  /** One more document, which is judged as if it were saved at `path`. Its extension tells its format. */
  stdin?: { path: string; bytes: Uint8Array };
  /** Files whose links are not wanted, by their `shownPath`. Links into them are still judged. */
  isExcludedFile?: (path: string) => boolean;
  /** Whether a folder or glob may hold no documents. */
  mayBeEmpty?: boolean;
  /** Whether to search the whole repository and its history for repairs, which can take seconds. */
  isThorough?: boolean;
}

/** Where a link stands in a file. */
export interface FileSource extends Source {
  /** The address as its author wrote it. */
  written: string;
  /** For a broken link: what to write in its place, if something comes close. */
  didYouMean?: string;
}

/** A link in files. `sources` lists every place, however many, unless it is a local link that is ok. */
export interface FileLink extends FoundLink {
  sources: FileSource[];
}

export interface Judgement {
  /** `ok` is ok; `not-judged`, `unsupported` and `excluded` (by a comment in the text) are skipped; the rest are broken. */
  reason: "ok" | "not-found" | "missing-fragment" | "invalid-url" | "not-judged" | "unsupported" | "excluded";
  /** One sentence on what was found. Links that are not judged for the same cause share it. */
  evidence: string;
}

/**
 * A link that needed no request. Its `url` is the file or route that it leads to, which is the same from every page.
 * That has no fragment if the file itself is missing.
 */
export interface LocalLink extends FileLink, Judgement {}

/** A change to one place, which has exactly one candidate. */
export interface LocalRepair {
  kind: "letter-case" | "moved-file" | "renamed-heading";
  /** The `url` of the broken `LocalLink`. */
  url: string;
  source: FileSource;
  /** What to write in place of `source.written`. */
  to: string;
}

export interface FilesCheck {
  /** The files that were read. Each source's `page` is one of them. */
  files: string[];
  /** Files that were too large or could not be read, each with a sentence. With any, the check is incomplete. */
  unread: { path: string; message: string }[];
  /** What the files were taken for, such as `{ name: "MkDocs", config: "mkdocs.yml", files: 80 }`. */
  generators: { name: string; config: string | null; files: number }[];
  /** Each cause for which links, or files of a format that we cannot read, were not judged. To be printed once. */
  notJudged: { why: string; links: number; files: string[] }[];
  local: LocalLink[];
  /** The distinct http(s) links, still to be checked. There may be more than one check's list can take. */
  web: FileLink[];
  repairs: LocalRepair[];
}
