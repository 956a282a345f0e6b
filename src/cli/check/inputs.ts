import { existsSync } from "node:fs";
import type { Place, ReportedLink } from "../../contract/formats/report.ts";
import { fromTyped, parseAddress } from "../../rules/address/address.ts";
import { checkFiles } from "../files/check-files.ts";
import { fileKind } from "../files/file-kind.ts";
import { atPlaces, judged, judgedOnDisk, mergeBy, type PlacedLink, skippedOffline } from "./findings.ts";
import { isLeftOut, matchesAny } from "./patterns.ts";
import type { Settings } from "./settings.ts";
import { readUrlList } from "./url-list.ts";

/** What the user named, read as far as it can be without a request. */
export interface Inputs {
  pages: string[];
  files: string[];
  isOfFilesAlone: boolean;
  /** The web links of lists and files. */
  listed: PlacedLink[];
  judged: ReportedLink[];
  /** A sentence for each file that could not be read. */
  unread: string[];
}

export async function readInputs(targets: string[], lists: string[], settings: Settings): Promise<Inputs> {
  const { root, offline, excludeFile = [] } = settings;
  const paths = targets.filter((target) => !isPage(target));
  const isExcludedFile = (file: string): boolean => matchesAny(excludeFile, file);
  const { files, unread, local, web } = await checkFiles(paths, { root, isExcludedFile });
  const fromLists = (await Promise.all(lists.map(readUrlList))).flat();
  const all = mergeBy<PlacedLink>([...web, ...fromLists], ({ url }) => url);
  const isExcluded = (link: PlacedLink, { written }: Place): boolean => isLeftOut(settings, link.url, written);
  const wanted = <Link extends PlacedLink>(link: Link): Link[] => atPlaces(link, (place) => !isExcluded(link, place));
  const excluded = [...local, ...all].flatMap((link) => atPlaces(link, (place) => isExcluded(link, place)));
  const listed = all.flatMap(wanted);
  return {
    pages: [...new Set(targets.filter(isPage).map(fromTyped))],
    files,
    isOfFilesAlone: paths.length === targets.length && lists.length === 0,
    listed: offline ? [] : listed,
    judged: [
      ...local.flatMap(wanted).map(judgedOnDisk),
      ...excluded.map((link) => judged(link, "excluded")),
      ...(offline ? listed.map(skippedOffline) : []),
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
