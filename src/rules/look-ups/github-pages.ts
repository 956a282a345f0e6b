/** The pages of a GitHub repository whose existence follows from fields of its `Repository`. */
import { z } from "zod";
import type { Move } from "./batch-api.ts";

export interface RepositoryPage {
  /** A string in them is written as JSON, whose escapes are also GraphQL's. */
  fields: string[];
  /** Whether the page exists. If it redirects, `to` changes the names that follow the repository's in the path. */
  confirm(repository: Record<string, unknown>): boolean | { status: Move["status"]; to(names: string[]): string[] };
}

/** A branch's name is looked for in this many names of a path, as in `release/v2/fixes`. */
const DEEPEST_BRANCH = 4;
/** No branch goes on from one of these, since git has no `main/x` beside `main`. If one does, the page is requested. */
const WHOLE_REF = /^(?:main|master|HEAD|[\da-f]{40})$/;
/** Nothing that `git rev-parse` would read as an operator, as in `main~2` and `main@{1}`. */
const PLAIN_REF = /^(?!.*\.\.)[\p{L}\p{N}_][\p{L}\p{N}_.+@/-]*$/u;

const Typed = z.object({ __typename: z.string() });
const Published = z.object({ isDraft: z.literal(false), tagName: z.string() });

/** By the path that follows the repository's name. */
const PAGES: [RegExp, (...groups: string[]) => RepositoryPage | null][] = [
  [/^(?:|releases|tags|branches)$/, () => ({ fields: [], confirm: () => true })],
  [/^(?:issues|labels|milestones)$/, () => whenTrue("hasIssuesEnabled")],
  [/^pulls$/, () => whenTrue("hasPullRequestsEnabled")],
  [/^discussions$/, () => whenTrue("hasDiscussionsEnabled")],
  [/^graphs\/contributors$/, () => whenFound("defaultBranchRef", "Ref")],
  [/^(issues|pull)\/([1-9]\d{0,8})$/, issueOrPullRequest],
  [
    /^pull\/([1-9]\d{0,8})\/(?:files|commits)$/,
    (number) => whenFound(`pullRequest(number: ${number})`, "PullRequest", "hasPullRequestsEnabled"),
  ],
  [
    /^discussions\/([1-9]\d{0,8})$/,
    (number) => whenFound(`discussion(number: ${number})`, "Discussion", "hasDiscussionsEnabled"),
  ],
  [/^labels\/([^/]+)$/, (name) => whenFound(`label(name: ${JSON.stringify(name)})`, "Label", "hasIssuesEnabled")],
  [/^commit\/([\da-f]{7,40})$/, (id) => whenFound(`object(expression: "${id}")`, "Commit")],
  [/^releases\/tag\/(.+)$/, release],
  [/^releases\/latest$/, latestRelease],
  [/^(blob|tree)\/(.+)$/, fileOrFolder],
];

export function findRepositoryPage(path: string): RepositoryPage | null {
  for (const [pattern, pageOf] of PAGES) {
    const match = pattern.exec(path);
    if (match) return pageOf(...match.slice(1));
  }
  return null;
}

function typeOf(value: unknown): string | undefined {
  return Typed.safeParse(value).data?.__typename;
}

function whenTrue(setting: string): RepositoryPage {
  return { fields: [setting], confirm: (repository) => repository[setting] === true };
}

/** `setting` is that with which an owner hides all pages of the kind. */
function whenFound(field: string, type: string, setting?: string): RepositoryPage {
  return {
    fields: [`found: ${field} { __typename } ${setting ?? ""}`],
    confirm: (repository) => typeOf(repository.found) === type && (!setting || repository[setting] === true),
  };
}

/** The two share their numbers, and each one's address redirects to the other's. */
function issueOrPullRequest(written: string, number: string): RepositoryPage {
  return {
    fields: [`found: issueOrPullRequest(number: ${number}) { __typename } hasIssuesEnabled hasPullRequestsEnabled`],
    confirm({ found, hasIssuesEnabled, hasPullRequestsEnabled }) {
      const isIssue = typeOf(found) === "Issue" && hasIssuesEnabled === true;
      if (!isIssue && !(typeOf(found) === "PullRequest" && hasPullRequestsEnabled === true)) return false;
      const kind = isIssue ? "issues" : "pull";
      return kind === written || { status: 302, to: () => [kind, number] };
    },
  };
}

function release(tag: string): RepositoryPage {
  return {
    fields: [`found: release(tagName: ${JSON.stringify(tag)}) { isDraft tagName }`],
    confirm: ({ found }) => Published.safeParse(found).data?.tagName === tag,
  };
}

function latestRelease(): RepositoryPage {
  return {
    fields: ["found: latestRelease { isDraft tagName }"],
    confirm({ found }) {
      const names = Published.safeParse(found).data?.tagName.split("/").map(encodeURIComponent);
      return names ? { status: 302, to: () => ["releases", "tag", ...names] } : false;
    },
  };
}

/** The address does not say where the branch's name ends and the file's begins, so each place is tried. */
function fileOrFolder(written: string, path: string): RepositoryPage | null {
  const names = path.split("/");
  const depth = WHOLE_REF.test(names[0] ?? "") ? 1 : Math.min(names.length, DEEPEST_BRANCH);
  const readings = Array.from({ length: depth }, (_, index) => ({
    ref: names.slice(0, index + 1).join("/"),
    file: names.slice(index + 1).join("/"),
  })).filter(({ ref }) => PLAIN_REF.test(ref));
  if (readings.length === 0) return null;
  return {
    fields: readings.map(
      ({ ref, file }, index) => `found${index}: object(expression: ${JSON.stringify(`${ref}:${file}`)}) { __typename }`,
    ),
    confirm(repository) {
      const [type, ...others] = readings.flatMap((_, index) => typeOf(repository[`found${index}`]) ?? []);
      if (others.length > 0 || (type !== "Blob" && type !== "Tree")) return false;
      const kind = type.toLowerCase();
      return kind === written || { status: 301, to: ([, ...rest]) => [kind, ...rest] };
    },
  };
}
