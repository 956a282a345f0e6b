/** Narrows a check of files to what a change did, by checking the files as they were before it too. */

import { existsSync } from "node:fs";
import { plural } from "../../rules/wording.ts";
import { checkFiles } from "../files/check-files.ts";
import { fileKind } from "../files/file-kind.ts";
import { git, gitFields } from "../files/tree/git.ts";
import { absolutePath, shownPath, upFrom } from "../files/tree/paths.ts";
import type { FileLink, FileSource, FilesCheck, FilesOptions, LocalLink } from "../files/types.ts";
import { say } from "../terminal.ts";
import { atPlaces, judgedOnDisk } from "./findings.ts";

export interface ChangeCheck extends FilesCheck {
  /** Links in the places that were left out, as no part of the change. */
  unchanged?: FileLink[];
}

/** For `--since`. Links that work on disk stay, since they were judged. */
export async function checkSince(ref: string, paths: string[], options: FilesOptions): Promise<ChangeCheck> {
  const revision = findBase(ref);
  const before = await checkBefore(revision, paths, options);
  // A path that the change deleted is no mistake.
  const isDeleted = (path: string): boolean =>
    !existsSync(path) && git(".", "cat-file", "-e", `${revision}:./${path}`) !== null;
  const now = await checkFiles(
    paths.filter((path) => !isDeleted(path)),
    { ...options, mayBeEmpty: true },
  );
  const added = findNewPlaces(before, now);
  const narrowed = keepPlaces(now, (place) => added.has(place));
  const left = [
    plural(brokenIn(now).length - brokenIn(narrowed).length, "broken link"),
    plural(now.web.length - narrowed.web.length, "web link"),
  ];
  say(`Left out, as unchanged since ${ref}: ${left.join(" and ")}.`);
  return narrowed;
}

/**
 * For the pre-commit hook: all links in the `named` files, or with `since` the new ones, and those that the commit
 * breaks in files that it leaves alone. A changed file that is not named is one that the user excludes from the hook.
 */
export async function checkCommit(
  named: string[],
  since: string | undefined,
  options: FilesOptions,
): Promise<ChangeCheck> {
  const documents = new Set(named.filter(fileKind).map((path) => shownPath(absolutePath(path))));
  const paths = [".", ...documents];
  const now = await checkFiles(paths, { ...options, mayBeEmpty: true });
  const ref = since ?? process.env.PRE_COMMIT_FROM_REF ?? "HEAD";
  const isFirstCommit = ref === "HEAD" && commitOf(ref) === null;
  let isKept = ({ page }: FileSource): boolean => documents.has(page);
  const faulty = new Set(brokenIn(now).flatMap(({ sources }) => sources.map(({ page }) => page)));
  if (!isFirstCommit && (since || !faulty.isSubsetOf(documents))) {
    const revision = findBase(ref);
    const before = await checkBefore(revision, paths, options, new Set(now.files).difference(faulty.union(documents)));
    const added = findNewPlaces(before, now);
    const changed = new Set(gitFields(".", "diff", "--name-only", "--relative", revision, "--"));
    const unchanged = new Set(before.files).difference(changed);
    isKept = (place) =>
      documents.has(place.page) ? !since || added.has(place) : unchanged.has(place.page) && added.has(place);
  }
  return { ...keepPlaces(now, isKept), unread: now.unread.filter(({ path }) => documents.has(path)), notJudged: [] };
}

/** git has no earlier state of a file that it ignores, such as a built page, so all its links count as new. */
async function checkBefore(
  revision: string,
  paths: string[],
  options: FilesOptions,
  needless = new Set<string>(),
): Promise<FilesCheck> {
  const ignored = gitFields(".", "ls-files", "--others", "--ignored", "--exclude-standard", "--directory");
  const names = new Set(ignored.map((path) => absolutePath(path)));
  const isExcludedFile = (path: string): boolean =>
    needless.has(path) ||
    Boolean(options.isExcludedFile?.(path)) ||
    upFrom(absolutePath(path)).some((name) => names.has(name));
  return checkFiles(paths, { ...options, stdin: undefined, mayBeEmpty: true, revision, isExcludedFile });
}

/** Where this branch left `ref`, so that what others did there since is not taken for this change. */
function findBase(ref: string): string {
  const commit = commitOf(ref);
  if (commit === null)
    throw new Error(`git knows no revision ${ref} here. A shallow clone may lack it: raise fetch-depth.`);
  // A shallow clone may hold no common commit. CI then has the merge with `ref` checked out, so `ref` itself is right.
  return git(".", "merge-base", commit, "HEAD")?.toString().trim() ?? commit;
}

function commitOf(ref: string): string | null {
  return git(".", "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`)?.toString().trim() ?? null;
}

/**
 * The places of web links and of failing local links that were not there before, or did not fail. Lines move, so
 * places are counted by file, and told apart by their labels. Files that came count as one with those that went,
 * which covers a renamed file and a split one.
 */
function findNewPlaces(before: FilesCheck, now: FilesCheck): Set<FileSource> {
  const lasting = new Set(before.files).intersection(new Set(now.files));
  const groupPlaces = ({ local, web }: FilesCheck): Map<string, FileSource[]> => {
    const groups = new Map<string, FileSource[]>();
    const add = (place: FileSource, ...link: string[]): void => {
      groups.getOrInsert(JSON.stringify([lasting.has(place.page) && place.page, link]), []).push(place);
    };
    for (const { url, sources } of web) for (const place of sources) add(place, url);
    for (const link of local.filter(({ reason }) => reason !== "ok")) {
      const { verdict } = judgedOnDisk(link);
      for (const place of link.sources) add(place, place.written, verdict);
    }
    return groups;
  };
  const earlier = groupPlaces(before);
  const added = groupPlaces(now)
    .entries()
    .flatMap(([key, places]) => {
      const known = earlier.get(key) ?? [];
      if (places.length <= known.length) return [];
      const knownByLabel = Map.groupBy(known, ({ label }) => label);
      const byLabel = [...Map.groupBy(places, ({ label }) => label)];
      return byLabel.flatMap(([label, alike]) => (alike.length > (knownByLabel.get(label)?.length ?? 0) ? alike : []));
    });
  return new Set(added);
}

function keepPlaces(check: FilesCheck, isKept: (place: FileSource) => boolean): ChangeCheck {
  const keep = <Link extends FileLink>(link: Link): Link[] => atPlaces(link, isKept);
  const local = check.local.flatMap((link): LocalLink[] => (link.reason === "ok" ? [link] : keep(link)));
  const unchanged = [...check.local, ...check.web].flatMap((link) => atPlaces(link, (place) => !isKept(place)));
  return { ...check, local, web: check.web.flatMap(keep), unchanged };
}

function brokenIn({ local }: FilesCheck): LocalLink[] {
  return local.filter((link) => judgedOnDisk(link).verdict === "broken");
}
