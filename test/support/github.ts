// A stand-in for GitHub: its pages, and its API, which executes each query under GitHub's published schema.
import { readFileSync } from "node:fs";
import { buildClientSchema, GraphQLError, graphql } from "graphql";
import { file, html, type Reply, redirect, status, type Visit, type Web } from "./web.ts";

/** Made up. */
export const TOKEN = "token-for-the-stand-in";

export interface Repository {
  formerName?: string;
  visibility?: "PUBLIC" | "PRIVATE" | "INTERNAL";
  isDisabled?: boolean;
  hasIssuesEnabled?: boolean;
  issues?: number[];
  pulls?: number[];
  discussions?: number[];
  labels?: string[];
  /** The latest first. */
  releases?: string[];
  drafts?: string[];
  commits?: string[];
  /** By branch or tag. */
  files?: Record<string, string[]>;
  /** Paths of pages that the API knows nothing of. */
  otherPages?: string[];
}

const PAGE = html('<h2 id="user-content-install">Install</h2><p>Tide tables for the outer harbour.</p>');
const introspection = new URL("schema.json", import.meta.resolve("@octokit/graphql-schema"));
// The schema deprecates fields in a way that the latest specification refuses. Queries are still validated.
const schema = buildClientSchema(JSON.parse(readFileSync(introspection, "utf8")), { assumeValid: true });

export const json = (value: unknown, headers = {}): Reply => {
  const reply = file("application/json", JSON.stringify(value));
  return { ...reply, headers: { ...reply.headers, ...headers } };
};

/** `repositories` is by `owner/name`. The token sees them all, and a reader only the public ones. */
export function addGitHub(web: Web, repositories: Record<string, Repository>, { pageMs = 0, queryMs = 0 } = {}) {
  const answer = async ({ method, headers, body }: Visit): Promise<Reply> => {
    if (headers.authorization !== `Bearer ${TOKEN}`) return { ...json({ message: "Bad credentials" }), status: 401 };
    if (method !== "POST") return status(404);
    return { ...json(await execute(repositories, JSON.parse(body).query)), delayMs: queryMs };
  };
  const pages = ({ url }: Visit): Reply => ({ ...servePage(repositories, new URL(url)), delayMs: pageMs });
  return {
    answer,
    api: web.site({ "/graphql": answer }, { host: "api.github.com" }),
    site: web.site({ "*": pages }, { host: "github.com" }),
  };
}

export async function execute(repositories: Record<string, Repository>, source: string) {
  const rootValue = {
    repository: ({ owner, name }: Record<string, string>) => {
      const found = find(repositories, `${owner}/${name}`);
      return found ? toNode(...found) : notFound("Repository");
    },
    repositoryOwner: ({ login }: { login: string }) => {
      const owned = ownedBy(repositories, login);
      const count = ({ visibility }: Repository) => owned.filter((one) => !visibility || isPublic(one)).length;
      return owned.length > 0
        ? { __typename: "User", repositories: (only: Repository) => ({ totalCount: count(only) }) }
        : null;
    },
  };
  const { data, errors } = await graphql({ schema, source, rootValue });
  return { data, errors: errors?.map(({ message, path, extensions }) => ({ type: extensions.type, path, message })) };
}

function notFound(what: string): never {
  throw new GraphQLError(`Could not resolve to a ${what}.`, { extensions: { type: "NOT_FOUND" } });
}

function isPublic({ visibility = "PUBLIC" }: Repository): boolean {
  return visibility === "PUBLIC";
}

function isSame(one: string | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase();
}

function find(repositories: Record<string, Repository>, wanted: string): [string, Repository] | undefined {
  return Object.entries(repositories).find(([name, one]) => isSame(name, wanted) || isSame(one.formerName, wanted));
}

function ownedBy(repositories: Record<string, Repository>, login: string): Repository[] {
  return Object.entries(repositories).flatMap(([name, one]) => (isSame(name.split("/")[0], login) ? one : []));
}

function kindAt({ files = {} }: Repository, ref: string, path: string): "Blob" | "Tree" | null {
  const paths = files[ref === "HEAD" ? "main" : ref];
  if (paths?.includes(path)) return "Blob";
  return paths?.some((one) => path === "" || one.startsWith(`${path}/`)) ? "Tree" : null;
}

function toNode(nameWithOwner: string, repository: Repository): object {
  const {
    issues = [],
    pulls = [],
    discussions = [],
    labels = [],
    releases = [],
    drafts = [],
    commits = [],
  } = repository;
  const typed = (__typename: string | null | false) => (__typename ? { __typename } : null);
  const release = (tagName = "") =>
    [...releases, ...drafts].includes(tagName) ? { tagName, isDraft: drafts.includes(tagName) } : null;
  type Numbered = { number: number };
  return {
    nameWithOwner,
    visibility: repository.visibility ?? "PUBLIC",
    isDisabled: repository.isDisabled ?? false,
    isLocked: false,
    hasIssuesEnabled: repository.hasIssuesEnabled ?? true,
    hasPullRequestsEnabled: true,
    hasDiscussionsEnabled: discussions.length > 0,
    defaultBranchRef: repository.files ? {} : null,
    issueOrPullRequest: ({ number }: Numbered) =>
      typed(issues.includes(number) ? "Issue" : pulls.includes(number) ? "PullRequest" : notFound("Issue")),
    pullRequest: ({ number }: Numbered) => (pulls.includes(number) ? {} : notFound("PullRequest")),
    discussion: ({ number }: Numbered) => (discussions.includes(number) ? {} : notFound("Discussion")),
    label: ({ name }: { name: string }) => (labels.includes(name) ? {} : null),
    release: ({ tagName }: { tagName: string }) => release(tagName),
    latestRelease: release(releases[0]),
    object({ expression }: { expression: string }) {
      // As git does, it takes `main~1` for a commit of that branch.
      const [, ref = "", path] = /^([^:~^]*)[^:]*(?::(.*))?$/.exec(expression) ?? [];
      if (path === undefined) return typed(commits.some((id) => id.startsWith(ref)) && "Commit");
      return typed(kindAt(repository, ref, path));
    },
  };
}

export function servePage(repositories: Record<string, Repository>, { pathname, search, origin }: URL): Reply {
  const [, owner = "", name, ...names] = pathname.replace(/\/$/, "").split("/");
  if (!name) return ownedBy(repositories, owner).some(isPublic) ? PAGE : status(404);
  const [fullName, repository] = find(repositories, `${owner}/${name.replace(/\.git$/, "")}`) ?? [];
  if (!repository || !isPublic(repository)) return status(404);
  if (repository.isDisabled) return status(451);
  const sendTo = (base: string | undefined, path: (string | undefined)[], code = 301) =>
    redirect([origin, base, ...path].join("/") + search, code);
  if (!isSame(fullName, `${owner}/${name}`)) return sendTo(fullName, names);

  const { issues = [], pulls = [], discussions = [], labels = [], releases = [], commits = [] } = repository;
  const here = `${owner}/${name}`;
  const [kind = "", id = ""] = names;
  const path = decodeURIComponent(names.join("/"));
  if (kind === "issues" && pulls.includes(Number(id))) return sendTo(here, ["pull", id], 302);
  if (kind === "pull" && issues.includes(Number(id))) return sendTo(here, ["issues", id], 302);
  if (path === "releases/latest" && releases[0]) return sendTo(here, ["releases/tag", releases[0]], 302);
  if (kind === "blob" || kind === "tree") {
    const rest = `${path.slice(kind.length + 1)}/`;
    const ref = [...Object.keys(repository.files ?? {}), "HEAD"].find((one) => rest.startsWith(`${one}/`));
    const found = ref && kindAt(repository, ref, rest.slice(ref.length + 1, -1))?.toLowerCase();
    if (found) return found === kind ? PAGE : sendTo(here, [found, ...names.slice(1)]);
  }
  const ofIssues = ["issues", "labels", ...issues.map((n) => `issues/${n}`), ...labels.map((one) => `labels/${one}`)];
  const paths = [
    ...["", "pulls", "releases", "tags", ...(repository.otherPages ?? [])],
    ...(repository.files ? ["graphs/contributors"] : []),
    ...(repository.hasIssuesEnabled === false ? [] : ofIssues),
    ...pulls.flatMap((n) => [`pull/${n}`, `pull/${n}/files`]),
    ...discussions.flatMap((n) => ["discussions", `discussions/${n}`]),
    ...releases.map((tag) => `releases/tag/${tag}`),
  ];
  return paths.includes(path) || (kind === "commit" && commits.some((one) => one.startsWith(id))) ? PAGE : status(404);
}
