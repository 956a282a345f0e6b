import { type LinkView, timestamp } from "../contract/checks.ts";
import { REASONS, type Verdict } from "../rules/verdict/reasons.ts";
import { destinationOf, type Result } from "../rules/verdict/result.ts";
import type { Check } from "./check.ts";
import { viewRepairs } from "./suggestions.ts";

export const MOST_LINKS_A_PAGE = 500;
/** Each takes two of the 100 values that D1 binds. */
const MOST_LETTERS_LOWERED = 40;

interface LinkRow {
  url: string;
  result: string;
  sources: string;
  source_count: number;
  repairs: string | null;
}

export interface LinkQuery {
  /** All of them when absent. */
  verdicts?: readonly Verdict[];
  /** Only links that have this in their address or a label, in any letter case. No index helps with it. */
  text?: string;
  limit: number;
  /** The last URL of the page before. */
  after?: string;
}

/** A page of a check's links that have a result, in the order of their URLs. */
export async function listLinks(db: D1Database, check: Check, query: LinkQuery): Promise<LinkView[]> {
  const { verdicts, text, limit, after = "" } = query;
  // Problems are few and have an index of their own, which spares reading past all that is ok.
  const table =
    verdicts && !verdicts.includes("ok")
      ? "links INDEXED BY links_with_problems WHERE verdict <> 'ok'"
      : "links WHERE verdict IS NOT NULL";
  const filter = verdicts ? `AND verdict IN (${verdicts.map(() => "?")})` : "";
  const search = text ? containing(text) : { sql: "", values: [] };
  const { results } = await db
    .prepare(`SELECT * FROM ${table} AND check_id = ? AND url > ? ${filter} ${search.sql} ORDER BY url LIMIT ?`)
    .bind(check.id, after, ...(verdicts ?? []), ...search.values, limit)
    .all<LinkRow>();
  return results.map((row) => viewLink(row, check));
}

function containing(text: string): { sql: string; values: string[] } {
  const wanted = text.toLowerCase();
  // SQLite's lower() knows only ASCII, so the text's other letters are lowered one by one.
  const letters = [...new Set(wanted.match(/(?![a-z])\p{Ll}/gu))].slice(0, MOST_LETTERS_LOWERED);
  const label = letters.reduce((sql) => `replace(${sql}, ?, ?)`, "lower(value ->> 'label')");
  return {
    sql: `AND (instr(lower(url), ?) OR instr(lower(url), ?) OR EXISTS (SELECT 1 FROM json_each(sources) WHERE instr(${label}, ?)))`,
    values: [
      wanted,
      encodeURI(text).toLowerCase(),
      ...letters.flatMap((letter) => [letter.toUpperCase(), letter]),
      wanted,
    ],
  };
}

/** Every link with one of the verdicts, read a page at a time. */
export async function* eachLink(db: D1Database, check: Check, verdicts?: readonly Verdict[]): AsyncGenerator<LinkView> {
  let page: LinkView[] = [];
  do {
    page = await listLinks(db, check, { verdicts, limit: MOST_LINKS_A_PAGE, after: page.at(-1)?.url });
    yield* page;
  } while (page.length === MOST_LINKS_A_PAGE);
}

function viewLink(row: LinkRow, check: Check): LinkView {
  const result: Result = JSON.parse(row.result);
  const { verdict, message, advice } = REASONS[result.reason];
  const found = JSON.parse(row.repairs ?? "{}");
  return {
    url: row.url,
    verdict,
    reason: result.reason,
    message,
    advice,
    evidence: result.evidence ?? null,
    status: result.status,
    finalUrl: destinationOf(row.url, result),
    redirects: result.redirects,
    depth: check.terms.depth,
    checkedAt: timestamp(result.checkedAt),
    cached: result.cached ?? false,
    sources: JSON.parse(row.sources),
    sourceCount: row.source_count,
    ...viewRepairs(row.url, result, { suggest: check.terms.suggest, found, isDone: check.state === "done" }),
  };
}
