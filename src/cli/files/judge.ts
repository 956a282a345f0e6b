import { isFragmentMissing } from "../../rules/verdict/fragments.ts";
import { fileKind } from "./file-kind.ts";
import type { LocalReference } from "./formats/scan.ts";
import type { Link, Site } from "./generators/site.ts";
import { linkOf } from "./links.ts";
import { type End, Locator } from "./locator.ts";
import type { Project } from "./project.ts";
import { shownPath, upFrom } from "./tree/paths.ts";
import type { Judgement } from "./types.ts";

/** What becomes of one use of a link. Without a judgement, its `url` is on the web. */
export interface Outcome {
  url: string;
  judgement?: Judgement;
  link: Link;
  end: End;
}

export function isBroken({ judgement }: Outcome): boolean {
  return ["not-found", "missing-fragment", "invalid-url"].includes(judgement?.reason ?? "");
}

export class Judge {
  readonly locator: Locator;
  private readonly project: Project;
  private readonly anchors = new Map<string, Set<string>>();
  private readonly templateIds = new Map<Site, Set<string>>();

  constructor(project: Project, sites: Site[]) {
    this.project = project;
    this.locator = new Locator(project, sites);
  }

  /** A link in an included file is good if it works on the file's own page or on one that includes it. */
  judgeReference(reference: LocalReference, file: string): Outcome {
    const own = this.judge(linkOf(reference, file, file));
    if (!isBroken(own)) return own;
    const elsewhere = this.project.includersOf(file).map((page) => this.judge(linkOf(reference, file, page)));
    return (
      elsewhere.find((outcome) => !isBroken(outcome)) ??
      (this.project.siteOf(file).routes.publishes(file) ? own : (elsewhere[0] ?? own))
    );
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
    // In a built site everything is ignored, and nothing more will come.
    if (fileKind(from) !== "html" && files.some((file) => gitignore.ignores(file)) && !gitignore.ignores(from)) {
      return "git ignores the file, so a build probably makes it.";
    }
    const repository = tree.repositoryOf(from);
    const submodules = tree.textOf(`${repository}/.gitmodules`).match(/(?<=^\s*path\s*=\s*)\S.*/gm) ?? [];
    const empty = submodules
      .map((path) => `${repository}/${path.trim()}`)
      .filter((folder) => tree.namesIn(folder).length === 0);
    const holder = files.flatMap((file) => [...upFrom(file)]).find((folder) => empty.includes(folder));
    return holder && `The submodule ${shownPath(holder)} is not checked out.`;
  }
}
