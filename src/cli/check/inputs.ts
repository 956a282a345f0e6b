import { existsSync } from "node:fs";
import type { Place, ReportedLink } from "../../contract/formats/report.ts";
import { fromTyped, parseAddress } from "../../rules/address/address.ts";
import { fileKind } from "../files/file-kind.ts";
import type { ChangeCheck } from "./changes.ts";
import { atPlaces, judged, judgedOnDisk, mergeBy, type PlacedLink, skippedOffline } from "./findings.ts";
import { isLeftOut } from "./patterns.ts";
import { type ReadOptions, readFiles } from "./read-files.ts";
import { readUrlList } from "./url-list.ts";

/** What the user named, read as far as it can be without a request. */
export interface Inputs extends Omit<ChangeCheck, "local" | "web"> {
  pages: string[];
  isOfFilesAlone: boolean;
  /** The web links of lists and files. */
  listed: PlacedLink[];
  judged: ReportedLink[];
}

export async function readInputs(targets: string[], options: ReadOptions): Promise<Inputs> {
  const { offline, urls: lists = [], preCommit } = options;
  const pages = preCommit ? [] : targets.filter(isPage);
  const { local, web, repairs, ...read } = await readFiles(
    targets.filter((target) => !pages.includes(target)),
    options,
  );
  const fromLists = (await Promise.all(lists.map(readUrlList))).flat();
  const all = mergeBy<PlacedLink>([...web, ...fromLists], ({ url }) => url);
  const isExcluded = ({ url }: { url: string }, { written }: Place): boolean => isLeftOut(options, url, written);
  const wanted = <Link extends PlacedLink>(link: Link): Link[] => atPlaces(link, (place) => !isExcluded(link, place));
  const excluded = [...local, ...all].flatMap((link) => atPlaces(link, (place) => isExcluded(link, place)));
  const listed = all.flatMap(wanted);
  return {
    ...read,
    repairs: repairs.filter((repair) => !isExcluded(repair, repair.source)),
    // As typed, since the service tries http only where the scheme was left out.
    pages: [...new Map(pages.map((page) => [fromTyped(page), page])).values()],
    isOfFilesAlone: pages.length + lists.length === 0,
    listed: offline ? [] : listed,
    judged: [
      ...local.flatMap(wanted).map(judgedOnDisk),
      ...excluded.map((link) => judged(link, "excluded")),
      ...(offline ? listed.map(skippedOffline) : []),
    ],
  };
}

/** `example.com/page` is a page. `notes.md` is a file even when it is missing, although `.md` is Moldova's. */
export function isPage(target: string): boolean {
  if (/^\s*https?:\/\//i.test(target) && parseAddress(fromTyped(target))) return true;
  const [start = ""] = target.split(/[/\\]/);
  return start !== "" && !existsSync(start) && !fileKind(start) && parseAddress(fromTyped(target)) !== null;
}
