/** GitHub, by GraphQL: https://docs.github.com/graphql */
import { z } from "zod";
import { SECOND_MS } from "../limits.ts";
import { type BatchApi, type Confirmation, decodedPath, type Move } from "./batch-api.ts";
import { findRepositoryPage, type RepositoryPage } from "./github-pages.ts";

const ORIGIN = "https://github.com";
/** Things to find in one query. It then costs one point of the hourly limit, and GitHub gives it ten seconds. */
const A_REQUEST = 100;
/** The share of the hourly limit that is left to the token's other uses. */
const RESERVE = 0.1;

/** Without `_`, which marks a company's managed user, whom only that company sees. */
const PATH = /^\/(?<owner>[a-z\d][a-z\d-]{0,38})(?:\/(?<name>[\w.-]{1,100})(?:\/(?<rest>.+?))?)?\/?$/i;
/** Doubled, escaped, or after a file's name. What GitHub makes of these is not documented. */
const ODD_SLASH = /\/\/|%2f|\/blob\/.*\/$/i;
/** GitHub's own pages, whatever account may have the name. */
const OWN_PAGES =
  /^(?:about|account|advisories|apps|codespaces|collections|contact|copilot|enterprises?|explore|features|issues|join|login|marketplace|new|notifications|organizations|orgs|pricing|pulls|readme|search|security|settings|site|sponsors|topics|trending|user-attachments|users)$/i;
/** Queries that choose a view of a page that exists. */
const VIEW = /^(?:|\?(?:tab=(?:[\w.-]+-ov-file|repositories)|plain=1|(?:discussions_)?q=[^&]*))$/;

const Reply = z.object({
  data: z.record(z.string(), z.unknown()),
  errors: z.array(z.object({ type: z.string().optional(), path: z.array(z.unknown()).optional() })).default([]),
});
/** A token can see more than a reader does, so each of these holds only for what is public. */
const PublicOwner = z.object({ repositories: z.object({ totalCount: z.int().positive() }) });
const PublicRepository = z.looseObject({
  nameWithOwner: z.string().regex(/^[\w-]+\/[\w.-]+$/),
  visibility: z.literal("PUBLIC"),
  isDisabled: z.literal(false),
  isLocked: z.literal(false),
});

/** One link's part of a query. */
interface Question {
  field: string;
  size: number;
  confirm(answer: unknown): Confirmation | null;
}

export const GITHUB: BatchApi = {
  name: "GitHub's API",
  tokenSetting: "GITHUB_TOKEN",

  cover(link) {
    const question = questionAbout(link);
    return question && { endpoint: "https://api.github.com/graphql", share: question.size / A_REQUEST };
  },

  ask: (links) => ({
    json: { query: `{${links.map((link, index) => `${aliasOf(index)}: ${questionAbout(link)?.field}`).join("\n")}}` },
  }),

  read(reply, links) {
    const { data, errors = [] } = Reply.safeParse(reply).data ?? {};
    // An error comes with status 200. One that has a path spoils that link's answer alone.
    if (!data || errors.some(({ type, path }) => !path || type?.startsWith("RATE_LIMIT"))) return null;
    const spoilt = new Set(errors.map(({ path }) => path?.[0]));
    return links.map((link, index) =>
      spoilt.has(aliasOf(index)) ? null : (questionAbout(link)?.confirm(data[aliasOf(index)]) ?? null),
    );
  },

  restsUntil(headers) {
    const figure = (name: string): number => Number.parseInt(headers.get(`x-ratelimit-${name}`) ?? "", 10);
    return figure("remaining") <= RESERVE * (figure("limit") || 0) ? figure("reset") * SECOND_MS || 0 : 0;
  },
};

function aliasOf(index: number): string {
  return `link${index}`;
}

function questionAbout(link: URL): Question | null {
  if (link.origin !== ORIGIN || !VIEW.test(link.search) || ODD_SLASH.test(link.pathname)) return null;
  const { owner, name, rest = "" } = PATH.exec(decodedPath(link) ?? "")?.groups ?? {};
  if (!owner || OWN_PAGES.test(owner)) return null;
  if (!name) return aboutOwner(owner);
  const page = findRepositoryPage(rest);
  const bareName = rest === "" ? name.replace(/\.git$/, "") : name;
  return page && aboutRepository(link, owner, bareName, page);
}

/** An account with no public repository may be one that only the token can see. */
function aboutOwner(login: string): Question {
  return {
    field: `repositoryOwner(login: "${login}") { repositories(first: 1, visibility: PUBLIC, ownerAffiliations: OWNER) { totalCount } }`,
    size: 1,
    confirm: (answer) => (PublicOwner.safeParse(answer).success ? { moves: [] } : null),
  };
}

function aboutRepository(link: URL, owner: string, name: string, page: RepositoryPage): Question {
  const fields = ["nameWithOwner visibility isDisabled isLocked", ...page.fields].join(" ");
  return {
    field: `repository(owner: "${owner}", name: "${name}") { ${fields} }`,
    size: Math.max(1, page.fields.length),
    confirm(answer) {
      const repository = PublicRepository.safeParse(answer).data;
      const found = repository && page.confirm(repository);
      if (!found) return null;
      const names = link.pathname.split("/").filter(Boolean);
      const [written, rest] = [names.slice(0, 2).join("/"), names.slice(2)];
      // GitHub serves a name in any letter case as it stands.
      const isRenamed = repository.nameWithOwner.toLowerCase() !== written.toLowerCase();
      const addressOf = (path: string[]): string =>
        [ORIGIN, isRenamed ? repository.nameWithOwner : written, ...path].join("/") + link.search;
      const moves: Move[] = isRenamed ? [{ status: 301, to: addressOf(rest) }] : [];
      if (found !== true) moves.push({ status: found.status, to: addressOf(found.to(rest)) });
      return { moves };
    },
  };
}
