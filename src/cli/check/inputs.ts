import { existsSync } from "node:fs";
import type { LinkView } from "../../contract/checks.ts";
import { fromTyped, parseAddress } from "../../rules/address/address.ts";
import { isExcluded } from "../../rules/address/excludes.ts";
import { checkFiles } from "../files/check-files.ts";
import { fileKind } from "../files/file-kind.ts";
import { findFiles } from "../files/find-files.ts";
import { judged, judgedOnDisk, mergeByUrl, type PlacedLink } from "./findings.ts";
import type { Settings } from "./settings.ts";
import { readUrlList } from "./url-list.ts";

/** What the user named, read as far as it can be without a request. */
export interface Inputs {
  pages: string[];
  files: string[];
  /** The web links of lists and files. */
  listed: PlacedLink[];
  judged: LinkView[];
  /** A sentence for each file that could not be read. */
  unread: string[];
}

export async function readInputs(targets: string[], lists: string[], settings: Settings): Promise<Inputs> {
  const { root, exclude = [], excludeFile = [] } = settings;
  const paths = targets.filter((target) => !isPage(target));
  const named = (await findFiles(paths)).filter((file) => !isExcluded(file, excludeFile));
  const { files, unread, local, web } = await checkFiles(named, { root });
  const listed = mergeByUrl<PlacedLink>([...web, ...(await Promise.all(lists.map(readUrlList))).flat()]);
  const isWanted = ({ url }: PlacedLink): boolean => !isExcluded(url, exclude);
  return {
    pages: [...new Set(targets.filter(isPage).map(fromTyped))],
    files,
    listed: listed.filter(isWanted),
    judged: [
      ...local.filter(isWanted).map(judgedOnDisk),
      ...[...local, ...listed].filter((link) => !isWanted(link)).map((link) => judged(link, "excluded")),
    ],
    unread: unread.map(({ message }) => message),
  };
}

/** `example.com/page` is a page. `notes.md` is a file even when it is missing, although `.md` is Moldova's. */
export function isPage(target: string): boolean {
  if (/^\s*https?:\/\//i.test(target) && parseAddress(fromTyped(target))) return true;
  const [start = ""] = target.split(/[/\\]/);
  return start !== "" && !existsSync(start) && !fileKind(start) && parseAddress(fromTyped(target)) !== null;
}
