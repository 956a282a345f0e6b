import { cleanUrl } from "../../rules/extraction/resolve.ts";
import { LIMITS } from "../../rules/limits.ts";
import { FileError } from "./file-error.ts";
import { unreadFormatOf } from "./file-kind.ts";
import { findFiles } from "./find-files.ts";
import type { LocalReference } from "./formats/scan.ts";
import { isBroken, Judge } from "./judge.ts";
import { Project } from "./project.ts";
import { Repairer } from "./repairs/repairer.ts";
import { absolutePath, shownPath } from "./tree/paths.ts";
import type { FileLink, FileSource, FilesCheck, FilesOptions, LocalLink } from "./types.ts";

const IGNORED = { reason: "excluded", evidence: "A comment in the file says to ignore it." } as const;

/**
 * Reads the documents at `paths` (files, folders or globs), judges the links between them as their generator will
 * publish them, and hands back the web links. It makes no request, writes nothing, and runs none of the project's code.
 *
 * Throws a `FileError`, whose message is for the user, if one of `paths`, the root or the revision is wrong.
 * URLs, paths and evidence hold the files' own text: escape them for wherever they are shown.
 */
export async function checkFiles(paths: readonly string[], options: FilesOptions = {}): Promise<FilesCheck> {
  const { root, stdin, isExcludedFile } = options;
  const project = new Project(options, paths);
  if (root !== undefined && options.revision === undefined && !project.tree.isFolder(absolutePath(root))) {
    throw new FileError(`The root ${root} is not a folder.`);
  }
  const isWanted = (file: string): boolean => !isExcludedFile?.(shownPath(file));
  const { documents, foreign } = findFiles(project, paths);
  const hidden = [...project.tree.hiddenFolders].map(shownPath);
  const files = [...new Set([...documents.filter(isWanted), ...(stdin ? [absolutePath(stdin.path)] : [])])];
  const bySite = Map.groupBy(files, (file) => project.siteOf(file));
  const judge = new Judge(project, [...bySite.keys()]);
  const repairer = new Repairer(project, judge);
  const check: FilesCheck = { files: [], unread: [], generators: [], notJudged: [], local: [], web: [], repairs: [] };
  const web = new Map<string, FileLink>();
  const local = new Map<string, LocalLink>();

  for (const file of files) {
    const reading = project.scanOf(file);
    if (reading.fault) check.unread.push({ path: shownPath(file), message: reading.fault });
    else check.files.push(shownPath(file));
    for (const reference of reading.references) {
      if (cleanUrl(reference.written) === null) continue;
      const outcome = judge.judgeReference(reference, file);
      // Text that only starts like an address is no link that anybody meant.
      if (outcome.end.kind === "invalid" && reference.syntax === "bare") continue;
      const { page, line, element, label } = reference.source;
      const source: FileSource = { page, line, element, label, written: reference.written };
      const { url } = outcome;
      const judgement = reference.isIgnored ? IGNORED : outcome.judgement;
      if (!judgement) {
        addUse(
          web.getOrInsertComputed(url, () => unused(url)),
          reference,
          source,
        );
        continue;
      }
      const key = `${judgement.reason} ${url}`;
      const link = local.getOrInsertComputed(key, () => Object.assign(unused(url), judgement));
      addUse(
        link,
        reference,
        judgement.reason === "ok" && link.sources.length >= LIMITS.sourcesPerLink ? undefined : source,
      );
      const repair =
        isBroken(outcome) && !reference.isIgnored && options.revision === undefined
          ? repairer.repair(outcome)
          : undefined;
      if (repair) source.didYouMean = repair.to;
      if (repair?.kind) check.repairs.push({ kind: repair.kind, url, source, to: repair.to });
    }
    // A built site can have millions, and no other file needs them.
    if (project.kindOf(file) === "html") reading.references = [];
  }

  const generators = Map.groupBy(bySite, ([{ name, config }]) => `${name} ${config}`).values();
  for (const sites of generators) {
    const [{ name = "", config = null } = {}] = sites.map(([site]) => site);
    check.generators.push({ name, config: config && shownPath(config), files: sites.flatMap(([, own]) => own).length });
  }
  check.local = [...local.values()];
  check.web = [...web.values()];
  check.notJudged = causesOf(check.local, foreign.filter(isWanted));
  if (hidden.length > 0)
    check.notJudged.push({ why: "We have no permission to look into it.", links: 0, files: hidden });
  return check;
}

function unused(url: string): FileLink {
  return { url, role: "asset", sources: [], sourceCount: 0 };
}

function addUse(link: FileLink, { role }: LocalReference, source: FileSource | undefined): void {
  if (role === "content" || link.role === "asset") link.role = role;
  if (source) link.sources.push(source);
  link.sourceCount++;
}

function causesOf(local: LocalLink[], foreign: string[]): FilesCheck["notJudged"] {
  const links = Map.groupBy(
    local.filter(({ reason }) => reason === "not-judged"),
    ({ evidence }) => evidence,
  );
  return [
    ...Array.from(links, ([why, { length }]) => ({ why, links: length, files: [] })),
    ...Array.from(Map.groupBy(foreign, unreadFormatOf), ([format, files]) => ({
      why: `We cannot read ${format}.`,
      links: 0,
      files: files.map(shownPath),
    })),
  ];
}
