import type { Ask, Errand } from "../probe/gate.ts";
import type { PageReading } from "../probe/readers.ts";
import { visitPage } from "../probe/visit-page.ts";
import { type Answer, readingOf, refusal } from "../rules/verdict/answer.ts";
import { admitHop } from "./allowance.ts";

/** Reads a free check's page, within each host's limit. */
export async function visitFreePage(db: D1Database, ask: Ask, { url, caller }: Errand): Promise<Answer<PageReading>> {
  const answer = await visitPage(ask, url, { atHop: (hop) => admitHop(db, caller.lane, hop) });
  // A typing mistake often ends on an error page or a parked domain that answers 200. That is not worth a visitor's day.
  const deadSign = readingOf(answer)?.deadSign;
  return deadSign ? { ...answer, outcome: refusal(deadSign) } : answer;
}
