import { matchesGlob } from "node:path";
import { FileError } from "./file-error.ts";
import { fileKind, unreadFormatOf } from "./file-kind.ts";
import type { Project } from "./project.ts";
import { absolutePath, below, shownPath } from "./tree/paths.ts";

const FORMATS = "HTML, Markdown or reStructuredText";
const GLOB = /[*?[{]/;

export interface FoundFiles {
  documents: string[];
  /** Documents in a format that we cannot read. */
  foreign: string[];
}

/**
 * The documents among `paths` and in the folders among them, in a stable order. Below a named folder, what git ignores
 * is passed over. A file that is reached twice, by a symbolic link too, is listed once. A path may be a glob, since
 * not every shell expands those.
 *
 * Throws a `FileError` for a path that is missing, is another kind of file, or holds no documents, so that a mistyped
 * path never passes for a clean check.
 */
export function findFiles(project: Project, paths: readonly string[]): FoundFiles {
  const byRealPath = new Map<string, string>();
  const foreign = new Set<string>();
  for (const file of paths.flatMap((path) => filesAt(project, path))) {
    if (!project.kindOf(file)) {
      foreign.add(file);
      continue;
    }
    const real = project.tree.realPathOf(file);
    // Relative links are meant from where a file really is.
    if (!byRealPath.has(real) || real === file) byRealPath.set(real, file);
  }
  return { documents: [...byRealPath.values()], foreign: [...foreign] };
}

function filesAt(project: Project, typed: string): string[] {
  if (typed === "") throw new FileError("One of the arguments is empty.");
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(typed)) throw new FileError(`${typed} is neither a valid web address nor a path.`);
  const path = absolutePath(typed);
  const entry = project.tree.kindOf(path);
  if (entry === "folder") return documentsUnder(project, path, () => true, `${typed} holds`);
  if (entry === null && GLOB.test(typed)) {
    const steps = absolutePath(typed).split("/");
    const globbed = typed.split(/[/\\]/).filter(Boolean);
    const fixed = steps.length - globbed.length + globbed.findIndex((step) => GLOB.test(step));
    const [folder, pattern] = [steps.slice(0, fixed).join("/") || "/", steps.slice(fixed).join("/")];
    const matches = (file: string): boolean => matchesGlob(below(file, folder).slice(1), pattern);
    return documentsUnder(project, folder, matches, `${typed} matches`);
  }
  if (entry === null && project.options.revision !== undefined) return [];
  if (entry === null) throw new FileError(`${typed} does not exist.`);
  if (project.kindOf(path) || (project.options.mayBeEmpty && unreadFormatOf(path))) return [path];
  throw new FileError(`${shownPath(path)} is not named as an ${FORMATS} file. A list of URLs goes after check --urls.`);
}

function documentsUnder(
  project: Project,
  folder: string,
  matches: (file: string) => boolean,
  subject: string,
): string[] {
  const { tree, gitignore, options } = project;
  project.namedFolders.push(folder);
  const isDocument = (file: string): boolean => Boolean(project.kindOf(file) ?? unreadFormatOf(file)) && matches(file);
  // Whoever names an ignored folder wants it read, and so does whoever names one whose every document is ignored.
  const top = gitignore.ignores(folder, true) ? folder : "/";
  let files = tree.filesUnder(
    folder,
    (path, isFolder) => (isFolder || isDocument(path)) && !gitignore.matches(path, isFolder, top),
  );
  if (!files.some(fileKind) && !options.mayBeEmpty) {
    files = tree.filesUnder(folder, (path, isFolder) => isFolder || isDocument(path));
  }
  if (options.mayBeEmpty || options.revision !== undefined || files.some((file) => project.kindOf(file))) return files;
  throw new FileError(`${subject} no ${FORMATS} files.`);
}
