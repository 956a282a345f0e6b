import type { SiteRequest } from "../probe/gate.ts";
import type { PageReading } from "../probe/readers.ts";
import { fromAnchorHashes, hashAnchors } from "../rules/verdict/anchor-hashes.ts";
import { isRedirect, type Outcome, type PageFacts } from "../rules/verdict/answer.ts";
import { withBlankSession } from "./sessions.ts";

/** What each of a crawl's requests came to, so that no page is fetched twice however many links lead to it. */

type StoredFacts = Pick<PageFacts, "deadSign"> & { anchors: number[] | null };

/** Requests that differ only in a session id are one. */
export function requestOf({ method, url }: SiteRequest): string {
  return `${method} ${withBlankSession(url)}`;
}

/** Where a redirect leads may depend on the session id, so it is kept for that id alone. */
function exactRequestOf({ method, url }: SiteRequest): string {
  return `${method} ${url}`;
}

/** Fails its batch when the outcome is already stored, which keeps a page's links from being counted twice. */
export function storeOutcome(
  db: D1Database,
  checkId: string,
  knock: SiteRequest,
  outcome: Outcome<PageReading>,
): D1PreparedStatement {
  const stored = mapReading(
    outcome,
    ({ deadSign, anchors }): StoredFacts => ({ deadSign, anchors: anchors && hashAnchors(anchors) }),
  );
  return db
    .prepare("INSERT INTO crawl_outcomes (check_id, request, outcome) VALUES (?, ?, ?)")
    .bind(checkId, isRedirect(outcome) ? exactRequestOf(knock) : requestOf(knock), JSON.stringify(stored));
}

export async function findOutcome(
  db: D1Database,
  checkId: string,
  knock: SiteRequest,
): Promise<Outcome<PageFacts> | null> {
  const json = await db
    .prepare("SELECT outcome FROM crawl_outcomes WHERE check_id = ? AND request IN (?, ?)")
    .bind(checkId, requestOf(knock), exactRequestOf(knock))
    .first<string>("outcome");
  if (json === null) return null;
  const stored: Outcome<StoredFacts> = JSON.parse(json);
  return mapReading(stored, ({ deadSign, anchors }) => ({ deadSign, anchors: anchors && fromAnchorHashes(anchors) }));
}

function mapReading<From, To>(outcome: Outcome<From>, change: (reading: From) => To): Outcome<To> {
  if (outcome.kind !== "reply") return outcome;
  return { ...outcome, reading: outcome.reading === null ? null : change(outcome.reading) };
}
