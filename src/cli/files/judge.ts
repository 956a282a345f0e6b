import { isFragmentMissing } from "../../rules/verdict/fragments.ts";
import { fileKind } from "./file-kind.ts";
import type { LocalReference } from "./formats/scan.ts";
import type { Link, Site } from "./generators/site.ts";
import { linkOf } from "./links.ts";
import { type End, Locator } from "./locator.ts";
import type { Project } from "./project.ts";
import { dirname, shownPath, upFrom } from "./tree/paths.ts";
import type { Judgement } from "./types.ts";

/** What becomes of one use of a link. Without a judgement, its `url` is on the web. */
export interface Outcome {
  url: string;
  judgement?: Judgement;
  link: Link;
  end: End;
}

const BROKEN = new Set<Judgement["reason"] | undefined>(["not-found", "missing-fragment", "invalid-url"]);

export function isBroken({ judgement }: Outcome): boolean {
  return BROKEN.has(judgement?.reason);
}

export class Judge {
  readonly locator: Locator;
  private readonly project: Project;
  private readonly outcomes = new Map<string, Outcome>();
  private readonly anchors = new Map<string, Set<string>>();
  private readonly templateIds = new Map<Site, Set<string>>();

  constructor(project: Project, sites: Site[]) {
    this.project = project;
    this.locator = new Locator(project, sites);
  }

  judgeReference(reference: LocalReference, file: string): Outcome {
    const key = this.keyOf(reference, file);
    const known = key === undefined ? undefined : this.outcomes.get(key);
    if (known) return known;
    const outcome = this.judgeOnPages(reference, file);
    if (key !== undefined && !isBroken(outcome)) this.outcomes.set(key, outcome);
    return outcome;
  }

  judge(link: Link): Outcome {
    const end = this.locator.locate(link);
    const outcome = (url: string, reason: Judgement["reason"], evidence: string): Outcome => ({
      url,
      judgement: { reason, evidence },
      link,
      end,
    });
    switch (end.kind) {
      case "web":
        return { url: end.url, link, end };
      case "made":
        return outcome(end.name, "ok", `${end.name} exists.`);
      case "unknown":
        return outcome(link.written, "not-judged", end.why);
      case "invalid":
        return outcome(link.written, "invalid-url", end.evidence);
      case "unsupported":
        return outcome(link.written, "unsupported", end.evidence);
      case "missing": {
        const why = this.whyAbsent(end.files, link.file);
        return why ? outcome(end.name, "not-judged", why) : outcome(end.name, "not-found", end.evidence);
      }
      case "file": {
        const shown = shownPath(end.file);
        const url = end.fragment ? `${shown}#${end.fragment}` : shown;
        const { reason, evidence } = this.judgeFragment(end.file, end.fragment) ?? {
          reason: "ok",
          evidence: `The file ${shown} exists.`,
        };
        return outcome(url, reason, evidence);
      }
    }
  }

  /** All that a fragment can name on the page. */
  anchorsOf(page: string): Set<string> {
    return this.anchors.getOrInsertComputed(page, () => {
      const scan = this.project.pageOf(page);
      return new Set([...this.project.siteOf(page).idsOf(scan, page), ...scan.anchors]);
    });
  }

  /** What decides where a link leads, if that is less than its page: menus and web links repeat on every page. */
  private keyOf({ written, names = "address" }: LocalReference, file: string): string | undefined {
    const { base, encoding } = this.project.scanOf(file);
    if (names !== "address" || base !== null || encoding !== "UTF-8") return undefined;
    if (written.startsWith("https://")) return written;
    return fileKind(file) === "html" && this.project.siteOf(file).config === null && !/^\s*[#?]/.test(written)
      ? `${dirname(file)}\0${written}`
      : undefined;
  }

  /** A link in an included file is good if it works on the file's own page or on one that includes it. */
  private judgeOnPages(reference: LocalReference, file: string): Outcome {
    const own = this.judge(linkOf(reference, file, file));
    if (!isBroken(own) && own.judgement?.reason !== "not-judged") return own;
    const isPage = this.project.siteOf(file).routes.publishes(file);
    if (isPage && !isBroken(own)) return own;
    let first: Outcome | undefined;
    for (const page of this.project.includersOf(file)) {
      const outcome = this.judge(linkOf(reference, file, page));
      if (!isBroken(outcome)) return outcome;
      first ??= outcome;
    }
    return isPage ? own : (first ?? own);
  }

  /** Nothing if the fragment is fine, or if a missing one would prove nothing. */
  private judgeFragment(page: string, fragment: string): Judgement | undefined {
    const { project } = this;
    if (fragment === "" || !project.kindOf(page) || project.scanOf(page).fault) return undefined;
    const anchors = this.anchorsOf(page);
    if (anchors.has(fragment) || !isFragmentMissing(`#${fragment.replaceAll("%", "%25")}`, (name) => anchors.has(name)))
      return undefined;
    const site = project.siteOf(page);
    const found = site.findAnchor?.(fragment, page, project.pageOf(page));
    if (found?.kind === "made" || this.idsInTemplatesOf(site).has(fragment)) return undefined;
    if (found?.kind === "unknown") return { reason: "not-judged", evidence: found.why };
    const lacksPart = project
      .scanOf(page)
      .references.some(
        (one) => one.names === "include" && this.judge(linkOf(one, page, page)).judgement?.reason === "not-judged",
      );
    if (lacksPart) return { reason: "not-judged", evidence: "The page includes a file that we cannot read." };
    const sought = fileKind(page) === "html" ? "id" : "heading or id";
    return { reason: "missing-fragment", evidence: `${shownPath(page)} has no ${sought} ${JSON.stringify(fragment)}.` };
  }

  private idsInTemplatesOf(site: Site): Set<string> {
    const { tree } = this.project;
    return this.templateIds.getOrInsertComputed(site, () => {
      const files = (site.templates ?? [])
        .flatMap((folder) => tree.filesUnder(folder))
        .filter((file) => /\.(html|hbs|vue|[jt]sx?)$/.test(file));
      return new Set(files.flatMap((file) => tree.textOf(file).match(/(?<=\sid=["'])[^"'\s{}]+(?=["'])/g) ?? []));
    });
  }

  /** Why a missing file may still be there when the site is built. */
  private whyAbsent(files: string[], from: string): string | undefined {
    const { gitignore, tree } = this.project;
    if (this.project.isTemplate(from)) return "It stands in a template, which may not be in use.";
    // In a built site everything is ignored, and nothing more will come.
    if (fileKind(from) !== "html" && files.some((file) => gitignore.ignores(file)) && !gitignore.ignores(from)) {
      return "git ignores the file, so a build probably makes it.";
    }
    const repository = tree.repositoryOf(from);
    const submodules = tree.textOf(`${repository}/.gitmodules`).match(/(?<=^\s*path\s*=\s*)\S.*/gm) ?? [];
    const empty = submodules
      .map((path) => `${repository}/${path.trim()}`)
      .filter((folder) => tree.namesIn(folder).length === 0);
    const holder = files.flatMap((file) => upFrom(file)).find((folder) => empty.includes(folder));
    return holder && `The submodule ${shownPath(holder)} is not checked out.`;
  }
}
