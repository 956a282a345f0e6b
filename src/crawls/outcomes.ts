import { inArray } from "drizzle-orm";
import type { ObjectDb } from "../platform/object-sql.ts";
import type { SiteRequest } from "../probe/gate.ts";
import { scrubbed } from "../rules/address/passwords.ts";
import { fromAnchorHashes, hashAnchors } from "../rules/verdict/anchor-hashes.ts";
import { isRedirect, type Outcome, type PageFacts } from "../rules/verdict/answer.ts";
import { outcomes } from "./schema.ts";
import { withBlankSession } from "./sessions.ts";

type Request = Pick<SiteRequest, "method" | "url">;

/** Requests that differ only in a session id are one. */
export function keyOf({ method, url }: Request): string {
  return `${method} ${withBlankSession(url)}`;
}

/** Where a redirect leads may depend on the session id, so it is kept for that id alone. */
function exactKeyOf({ method, url }: Request): string {
  return `${method} ${url}`;
}

export function storeOutcome(db: ObjectDb, request: Request, outcome: Outcome<PageFacts>): void {
  db.insert(outcomes)
    .values({
      request: isRedirect(outcome) ? exactKeyOf(request) : keyOf(request),
      outcome: mapReading(withoutLogin(outcome), ({ deadSign, anchors }) => ({
        deadSign,
        anchors: anchors && hashAnchors(anchors),
      })),
    })
    .onConflictDoNothing()
    .run();
}

export function findOutcome(db: ObjectDb, request: Request): Outcome<PageFacts> | null {
  const row = db
    .select()
    .from(outcomes)
    .where(inArray(outcomes.request, [keyOf(request), exactKeyOf(request)]))
    .get();
  if (!row) return null;
  return mapReading(row.outcome, ({ deadSign, anchors }) => ({
    deadSign,
    anchors: anchors && fromAnchorHashes(anchors),
  }));
}

function withoutLogin<Reading>(outcome: Outcome<Reading>): Outcome<Reading> {
  if (outcome.kind !== "reply") return outcome;
  return { ...outcome, location: scrubbed(outcome.location), refresh: scrubbed(outcome.refresh) };
}

function mapReading<From, To>(outcome: Outcome<From>, change: (reading: From) => To): Outcome<To> {
  if (outcome.kind !== "reply") return outcome;
  return { ...outcome, reading: outcome.reading === null ? null : change(outcome.reading) };
}
