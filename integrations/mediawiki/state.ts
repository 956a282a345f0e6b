/** What the bot remembers of one wiki between runs, in a folder of its own. Each file is replaced atomically. */

import { createHash, randomInt } from "node:crypto";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import writeFileAtomic from "write-file-atomic";
import { lockFolder } from "../../src/cli/folder-lock.ts";
import { PageSet } from "./page-set.ts";

/** The pages' links are spread over this many files, so that only a small part is ever in memory. */
const LINK_FILES = 4096;

export interface Totals {
  pagesDone: number;
  editsMade: number;
  lastEditAt: number;
}

/** Runs with equal plans are the same run. A dry run is thus never the same as one that writes. */
export interface Plan {
  source: { titles: string[] } | { dump: string; bytes: number } | "listing";
  namespaces: number[];
  write: boolean;
}

export interface Progress {
  plan: Plan;
  seed: number;
  /** Where the shuffled walk goes on. */
  next: number;
  pages: number;
  pagesDone: number;
  /** In a dry run, those that would be made. */
  edits: number;
}

export interface Run {
  pages: PageSet;
  progress: Progress;
}

export class WikiState {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Keeps other runs off this wiki, which would double its edit rate. */
  lock(): Promise<Disposable> {
    return lockFolder(this.folder, () => {
      throw new Error(`Another run is at work in ${this.folder}.`);
    });
  }

  async totals(): Promise<Totals> {
    return (await this.readJson<Totals>("totals.json")) ?? { pagesDone: 0, editsMade: 0, lastEditAt: 0 };
  }

  saveTotals(totals: Totals): Promise<void> {
    return this.write("totals.json", JSON.stringify(totals));
  }

  async unfinishedRuns(): Promise<Progress[]> {
    const names = (await this.list("runs")).filter((name) => name.endsWith(".json"));
    const runs = await Promise.all(names.map((name) => this.readJson<Progress>(`runs/${name}`)));
    return runs.filter((run) => run !== undefined);
  }

  async resumeRun(plan: Plan): Promise<Run | undefined> {
    const progress = await this.readJson<Progress>(runFile(plan, "json"));
    return (
      progress && { progress, pages: new PageSet(gunzipSync(await readFile(join(this.folder, runFile(plan, "gz"))))) }
    );
  }

  async startRun(plan: Plan, pages: PageSet): Promise<Run> {
    const progress = { plan, seed: randomInt(2 ** 32), next: 0, pages: pages.size, pagesDone: 0, edits: 0 };
    await this.endRun(plan);
    await this.write(runFile(plan, "gz"), gzipSync(pages.bits));
    await this.saveProgress(progress);
    return { pages, progress };
  }

  saveProgress(progress: Progress): Promise<void> {
    return this.write(runFile(progress.plan, "json"), JSON.stringify(progress));
  }

  async endRun(plan: Plan): Promise<void> {
    for (const ending of ["json", "gz"]) await rm(join(this.folder, runFile(plan, ending)), { force: true });
  }

  /** The links that are watched on this page's account. */
  async linksOf(pageId: number): Promise<string[]> {
    return (await this.readJson<LinksByPage>(linkFile(pageId)))?.[pageId] ?? [];
  }

  async saveLinks(pageId: number, links: string[]): Promise<void> {
    const { [pageId]: _, ...others } = (await this.readJson<LinksByPage>(linkFile(pageId))) ?? {};
    await this.write(linkFile(pageId), JSON.stringify(links.length > 0 ? { ...others, [pageId]: links } : others));
  }

  async *pagesWithLinks(): AsyncGenerator<number> {
    for (const name of await this.list("links")) {
      if (name.endsWith(".json")) yield* Object.keys((await this.readJson(`links/${name}`)) ?? {}).map(Number);
    }
  }

  private async readJson<T>(name: string): Promise<T | undefined> {
    const path = join(this.folder, name);
    try {
      return JSON.parse(await readFile(path, "utf8"));
    } catch (cause) {
      if (isMissing(cause)) return undefined;
      throw new Error(`Can't read ${path}: ${(cause as Error).message}`, { cause });
    }
  }

  private list(name: string): Promise<string[]> {
    return readdir(join(this.folder, name)).catch((error) => (isMissing(error) ? [] : Promise.reject(error)));
  }

  private async write(name: string, content: string | Buffer): Promise<void> {
    const path = join(this.folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, content);
  }
}

type LinksByPage = Record<number, string[]>;

function linkFile(pageId: number): string {
  return `links/${pageId % LINK_FILES}.json`;
}

function runFile(plan: Plan, ending: string): string {
  return `runs/${createHash("sha256").update(JSON.stringify(plan)).digest("hex").slice(0, 16)}.${ending}`;
}

function isMissing(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === "ENOENT";
}
