import { git, gitFields } from "../tree/git.ts";
import { below } from "../tree/paths.ts";

/** What git remembers of a repository, from the changes that are not committed yet back through its commits. */
export class History {
  private readonly repository: string;
  private readonly commits: number;
  private readonly versions = new Map<string, string[]>();
  private renames: Map<string, string> | undefined;

  constructor(repository: string, commits: number) {
    this.repository = repository;
    this.commits = commits;
  }

  /** The names that a file has had since it had this one, in order. */
  laterNamesOf(file: string): string[] {
    this.renames ??= this.readRenames();
    const names = new Set<string>();
    for (let name = this.renames.get(file); name && !names.has(name); name = this.renames.get(name)) names.add(name);
    return [...names];
  }

  /** What the file has held, the newest first. */
  *versionsOf(file: string): Generator<Uint8Array> {
    const blobs = this.versions.getOrInsertComputed(file, () => {
      const path = `:(literal)${below(file, this.repository).slice(1)}`;
      const log = git(this.repository, "log", "-n", "30", "--follow", "--raw", "--no-abbrev", "--format=", "--", path);
      return log?.toString().match(/(?<=^:\d+ \d+ \w+ )\w+/gm) ?? [];
    });
    for (const blob of blobs) yield git(this.repository, "cat-file", "blob", blob) ?? Buffer.of();
  }

  private readRenames(): Map<string, string> {
    const { repository } = this;
    const options = ["--name-status", "--find-renames", "--diff-filter=R"];
    // A range, since a count would have git search until it has found that many renames.
    const oldest = git(repository, "rev-parse", "--verify", `HEAD~${this.commits}`)?.toString().trim();
    const fields = [
      ...gitFields(repository, "diff", ...options, "HEAD", "--"),
      ...gitFields(repository, "log", ...options, "--format=", oldest ? `${oldest}..HEAD` : "HEAD", "--"),
    ];
    const renames = new Map<string, string>();
    for (let index = 0; index < fields.length; index += 3) {
      renames.getOrInsert(`${repository}/${fields[index + 1]}`, `${repository}/${fields[index + 2]}`);
    }
    return renames;
  }
}
