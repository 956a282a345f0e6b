import { fileKind } from "../file-kind.ts";
import { squashed } from "../formats/ids.ts";
import type { Link } from "../generators/site.ts";
import { isBroken, type Judge, type Outcome } from "../judge.ts";
import { partsOf } from "../links.ts";
import { parseLocalDocument } from "../local-document.ts";
import type { Project } from "../project.ts";
import { absolutePath, basename, dirname, extname, upFrom, withoutExtension } from "../tree/paths.ts";
import type { LocalRepair } from "../types.ts";
import { History } from "./history.ts";
import { closestTo, isMisspelling, sharesStart, sharesWords } from "./likeness.ts";
import { spellingsOf } from "./spellings.ts";

/** How far back git is asked for renames, in commits. */
const HISTORY = { quick: 10, thorough: 5000 };
/** A guess takes time in step with the size of the folder, and nobody reads this many. */
const MOST_GUESSES = 200;
/** With more files of one name, such as `index`, the name says nothing. */
const MOST_NAMESAKES = 8;

/** Without a `kind`, it is only a guess, and is not to be written. */
interface Repair {
  to: string;
  kind?: LocalRepair["kind"];
}

/** Finds what a broken link was meant to be. Each candidate is judged as the link itself was, so none is broken. */
export class Repairer {
  private readonly project: Project;
  private readonly judge: Judge;
  private readonly repairs = new Map<string, Repair | undefined>();
  private readonly histories = new Map<string, History>();
  private byName: Map<string, string[]> | undefined;
  private guesses = 0;

  constructor(project: Project, judge: Judge) {
    this.project = project;
    this.judge = judge;
  }

  repair({ link, end, url }: Outcome): Repair | undefined {
    if (!this.project.options.isThorough && this.repairs.size >= MOST_GUESSES) return undefined;
    return this.repairs.getOrInsertComputed(JSON.stringify([link.written, url, dirname(link.page)]), () => {
      if (end.kind === "file") return this.repairFragment(link, end.file, end.fragment);
      return end.kind === "missing" && link.names !== "definition"
        ? this.repairPath(link, end.name, end.files)
        : undefined;
    });
  }

  private repairPath(link: Link, name: string, sources: string[]): Repair | undefined {
    const wanted = nameOf(sources[0] ?? name);
    const isAlike = (file: string): boolean =>
      link.isAsset || !fileKind(file)
        ? extname(file).toLowerCase() === extname(name).toLowerCase()
        : !/\.(?!md|html|rst)[a-z]\w{1,3}$/.test(name);
    const respelled = (files: string[]): string[] => [
      ...new Set(files.flatMap((file) => this.respell(link, file) ?? [])),
    ];

    const inOtherCase = respelled(sources.flatMap((file) => this.inAnyCase(file)));
    const namesakes = respelled(this.filesNamed(wanted).filter(isAlike));
    const recased = [...inOtherCase, ...namesakes].filter((to) => to.toLowerCase() === link.written.toLowerCase());
    if (new Set(recased).size === 1) return this.withFragment(link, recased[0], "letter-case");
    // The file is there, but is not named rightly: with a slash too many, or without the base path.
    if (inOtherCase.length > 0) return this.withFragment(link, inOtherCase[0], undefined);
    const isQuick = !this.project.options.isThorough && namesakes.length === 1;
    const renamed = isQuick ? [] : respelled(sources.flatMap((file) => this.historyOf(file)?.laterNamesOf(file) ?? []));
    const moved = renamed.length > 0 ? renamed : namesakes;
    if (moved.length > 0)
      return this.withFragment(link, closestTo(link.written, moved), moved.length === 1 ? "moved-file" : undefined);
    if (this.guesses++ > MOST_GUESSES) return undefined;
    const near = [...(this.byName ?? [])]
      .filter(([known]) => isMisspelling(wanted, known))
      .flatMap(([, files]) => files);
    const beside = sources.flatMap((file) =>
      this.project.tree.namesIn(dirname(file)).map((one) => `${dirname(file)}/${one}`),
    );
    const files = [...near, ...beside.filter((file) => isMisspelling(wanted, nameOf(file)))];
    return this.withFragment(link, closestTo(link.written, respelled(files.filter(isAlike))), undefined);
  }

  /** A repair that would leave the fragment broken is only a guess, unless that can be mended too. */
  private withFragment(link: Link, to: string | undefined, kind: Repair["kind"]): Repair | undefined {
    if (to === undefined) return undefined;
    const outcome = this.judge.judge(rewritten(link, to));
    if (!isBroken(outcome)) return { to, kind };
    const further = this.repair(outcome);
    return { to: further?.to ?? to, kind: further?.kind && kind };
  }

  /** The link, written in its own manner so that it leads to the file. */
  private respell(link: Link, file: string): string | undefined {
    const site = this.project.siteOf(link.page);
    return spellingsOf(link, file, site, this.judge.locator.baseOf(site).path).find((to) => {
      const end = this.judge.locator.locate(rewritten(link, to));
      return end.kind === "file" && end.file === file;
    });
  }

  private repairFragment(link: Link, page: string, fragment: string): Repair | undefined {
    const ids = [...this.judge.anchorsOf(page)].filter((id) => !id.startsWith("user-content-"));
    const repairTo = (id: string | undefined, kind?: Repair["kind"]): Repair | undefined => {
      const to = link.written.replace(/#[^#"'\s]*(?=[^#]*$)/, () => `#${id}`);
      return id === undefined || isBroken(this.judge.judge(rewritten(link, to))) ? undefined : { to, kind };
    };
    const recased = ids.filter((id) => id.toLowerCase() === fragment.toLowerCase());
    if (recased.length > 0) return repairTo(recased[0], recased.length === 1 ? "letter-case" : undefined);
    const respelled = ids.filter((id) => squashed(id) === squashed(fragment));
    const alike =
      respelled.length > 0 ? respelled : ids.filter((id) => isMisspelling(fragment, id) || sharesWords(fragment, id));
    const successors = respelled.length === 1 ? respelled : this.successorsOf(page, fragment);
    // Where git has seen the heading go, only one that came in its place will do.
    const sure =
      successors ??
      (alike.length === 1 ? alike.filter((id) => sharesStart(fragment, id) || isMisspelling(fragment, id)) : []);
    if (sure.length === 1) return repairTo(sure[0], "renamed-heading");
    const alikeAndNew = alike.filter((id) => successors?.includes(id));
    return alikeAndNew.length === 1
      ? repairTo(alikeAndNew[0], "renamed-heading")
      : repairTo(closestTo(fragment, alike));
  }

  /** The ids that stand where this one stood, between the same neighbours. Nothing if git never saw it. */
  private successorsOf(page: string, fragment: string): string[] | undefined {
    const { project } = this;
    if (!project.options.isThorough) return undefined;
    const site = project.siteOf(page);
    const now = [...site.idsOf(project.scanOf(page), page)].slice(0, project.scanOf(page).headings.length);
    for (const bytes of this.historyOf(page)?.versionsOf(page) ?? []) {
      const scan = parseLocalDocument(page, bytes, project.formatOf(page));
      const then = [...site.idsOf(scan, page)].slice(0, scan.headings.length);
      const index = then.indexOf(fragment);
      if (index < 0) continue;
      const before = then.findLastIndex((id, at) => at < index && now.includes(id));
      const after = then.findIndex((id, at) => at > index && now.includes(id));
      const gone = then.slice(before + 1, after < 0 ? undefined : after);
      const between = now.slice(
        now.indexOf(then[before] ?? "\0") + 1,
        after < 0 ? undefined : now.indexOf(then[after] ?? ""),
      );
      const come = between.filter((id) => !then.includes(id));
      if (come.length === gone.length) return [come[gone.indexOf(fragment)] ?? ""];
      return come.length === 1 ? come.filter((id) => sharesWords(fragment, id)) : come;
    }
    return undefined;
  }

  /** The files whose path differs from this one in letter case at most. */
  private inAnyCase(file: string): string[] {
    const { tree } = this.project;
    const start = upFrom(file).find((path) => tree.kindOf(path) !== null) ?? "/";
    let paths = [start];
    for (const step of file.slice(start.length).toLowerCase().split("/").filter(Boolean)) {
      paths = paths.flatMap((folder) =>
        tree
          .namesIn(folder)
          .filter((name) => name.toLowerCase() === step)
          .map((name) => `${folder}/${name}`),
      );
    }
    return paths.flatMap((path) =>
      tree.isFile(path) ? path : (tree.firstFile(path, ["README.md", "index.md", "index.html"]) ?? []),
    );
  }

  private filesNamed(name: string): string[] {
    const { tree, gitignore, namedFolders, options } = this.project;
    if (!this.byName) {
      const repository = options.isThorough ? tree.repositoryOf(namedFolders[0] ?? absolutePath(".")) : undefined;
      const files = [
        ...namedFolders.flatMap((folder) =>
          tree.filesUnder(folder, (path, isFolder) => !isFolder || !gitignore.matches(path, true, folder)),
        ),
        ...(repository ? tree.filesUnder(repository, (path, isFolder) => !gitignore.matches(path, isFolder)) : []),
      ];
      this.byName = Map.groupBy(new Set(files), nameOf);
    }
    const files = this.byName.get(name) ?? [];
    return files.length > MOST_NAMESAKES ? [] : files;
  }

  private historyOf(file: string): History | undefined {
    const { tree, options } = this.project;
    const repository =
      options.revision === undefined && fileKind(file) !== "html" ? tree.repositoryOf(file) : undefined;
    const commits = HISTORY[options.isThorough ? "thorough" : "quick"];
    return repository === undefined
      ? undefined
      : this.histories.getOrInsertComputed(repository, () => new History(repository, commits));
  }
}

/** What a file is known by, wherever it lies: an index by its folder's name. */
function nameOf(file: string): string {
  const name = withoutExtension(basename(file)).toLowerCase();
  return /^(_?index|readme)$/.test(name) ? basename(dirname(file)).toLowerCase() : name;
}

function rewritten(link: Link, written: string): Link {
  return { ...link, ...(link.names === "address" ? partsOf(written) : { path: written }), written };
}
