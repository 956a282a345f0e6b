import { stat } from "node:fs/promises";
import { detached } from "../../rules/extraction/decode.ts";
import type { FoundLink } from "../../rules/extraction/found-link.ts";
import { mergeLink } from "../../rules/extraction/link-collector.ts";
import { cleanUrl } from "../../rules/extraction/resolve.ts";
import { Disk, type Judgement, type Target } from "./disk.ts";
import { FileError, fileErrorFor, findFiles, shownPath } from "./find-files.ts";
import { readLocalDocument, webUrlOf } from "./local-document.ts";
import type { LocalReference } from "./scan-html.ts";

/** A link that needed no request. Its `url` is the path that it leads to, with its fragment, or else as written. */
export interface LocalLink extends FoundLink, Judgement {}

export interface FilesCheck {
  /** The files that were read. Each source's `page` is one of them. */
  files: string[];
  /** Files that were too large or could not be read, each with a sentence. With any, the check is incomplete. */
  unread: { path: string; message: string }[];
  /** Relative, root-relative, `mailto:` and unparsable links, already judged. */
  local: LocalLink[];
  /** The distinct http(s) links, still to be checked. There may be more than one check's list can take. */
  web: FoundLink[];
}

/**
 * Reads the HTML and Markdown files at `paths` (files or folders, see `findFiles`), judges on disk what can be
 * judged there, and hands back the web links. It makes no request and writes nothing.
 *
 * `root` is the folder that `/` stands for. Without it, root-relative links are `unsupported`, never broken.
 * Throws a `FileError`, whose message is for the user, if one of `paths` or `root` is wrong.
 * URLs, paths and evidence hold the files' own text: escape them for wherever they are shown.
 */
export async function checkFiles(paths: readonly string[], { root }: { root?: string } = {}): Promise<FilesCheck> {
  if (root !== undefined && !(await stat(root).catch(fileErrorFor(root, "read"))).isDirectory()) {
    throw new FileError(`The root ${root} is not a folder.`);
  }
  const disk = new Disk(root);
  const files: string[] = [];
  const unread: FilesCheck["unread"] = [];
  const web = new Map<string, FoundLink>();
  const located = new Map<string, FoundLink & { place: Target | Judgement }>();

  for (const path of await findFiles(paths)) {
    const document = await readLocalDocument(path).catch((error: unknown) => {
      if (!(error instanceof FileError)) throw error;
      unread.push({ path, message: error.message });
    });
    if (!document) continue;
    files.push(path);
    disk.remember(document);
    for (const reference of document.references) {
      const url = webUrlOf(reference, document);
      const clean = cleanUrl(reference.written);
      if (url !== null) gather(web, detached(url), linkOf(url, reference));
      else if (clean !== null) {
        const place = disk.locate(clean, document);
        const name = "path" in place ? shownPath(place.path) + place.hash : clean;
        gather(located, JSON.stringify([name, place]), { ...linkOf(name, reference), place });
      }
    }
  }

  // Only now, so that no file has to be read a second time for its anchors.
  const local = new Map<string, LocalLink>();
  for (const { place, ...link } of located.values()) {
    const judgement = "path" in place ? await disk.judge(place) : place;
    gather(local, `${judgement.reason} ${link.url}`, { ...link, ...judgement });
  }
  return { files, unread, local: [...local.values()], web: [...web.values()] };
}

function linkOf(url: string, { role, source }: LocalReference): FoundLink {
  return { url: detached(url), role, sources: [source], sourceCount: 1 };
}

function gather<Link extends FoundLink>(links: Map<string, Link>, key: string, link: Link): void {
  const known = links.get(key);
  if (known) mergeLink(known, link);
  else links.set(key, link);
}
