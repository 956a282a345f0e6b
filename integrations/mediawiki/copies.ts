/** Finds the archive copy that is nearest to the day on which a link was cited. */

import { DAY_MS } from "../../src/rules/limits.ts";
import { suggested } from "./conditions.ts";
import type { Service } from "./service.ts";
import { type Copy, waybackCopy } from "./wikitext/addresses.ts";

/** Undefined if it is not known whether there is a copy. */
type Found = Copy | "none" | undefined;

export interface Search {
  url: string;
  /** As `2019-03-28`. Without it, the latest copy is wanted. */
  citedAt?: string;
  found?: Found;
}

/** The Archive answers few questions a minute, so a copy this near is not improved on. */
const NEAR_MS = 14 * DAY_MS;
const MOST_ROUNDS = 6;

/** Fills in each search's `found`. The searches go on side by side, so that each round takes one check. */
export async function findCopies(service: Pick<Service, "check">, searches: readonly Search[]): Promise<void> {
  const steps = new Map(searches.map((search) => [search, nearestCopy(search.citedAt)]));
  let answers = new Map<Search, Found>();
  while (steps.size > 0) {
    const questions = new Map<Search, string | undefined>();
    for (const [search, step] of steps) {
      const next = step.next(answers.get(search));
      if (!next.done) questions.set(search, next.value);
      else {
        search.found = next.value;
        steps.delete(search);
      }
    }
    answers = await ask(service, questions);
  }
}

/** Yields the days to ask about. For each, the service gives the last copy up to it, or else the first after. */
function* nearestCopy(citedAt: string | undefined): Generator<string | undefined, Found, Found> {
  const first = yield citedAt;
  const cited = Date.parse(citedAt ?? "");
  if (typeof first !== "object" || !(cited - timeOf(first) > NEAR_MS) || Date.now() - cited < DAY_MS) return first;
  // No copy lies after the cited day up to `empty`. The first round looks as far ahead as `first` lies back.
  let [nearest, empty, next] = [first, cited, Math.min(Date.now(), 2 * cited - timeOf(first))];
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const found = yield new Date(next).toISOString().slice(0, 10);
    if (typeof found !== "object") break;
    if (timeOf(found) > cited) nearest = found;
    else empty = next;
    if (timeOf(nearest) - empty <= NEAR_MS) break;
    // Most pages have few copies, so the second round only asks whether there is an earlier one at all.
    next = round === 1 ? timeOf(nearest) - DAY_MS : (empty + timeOf(nearest)) / 2;
  }
  return nearest;
}

function timeOf({ capturedAt }: Copy): number {
  return capturedAt.getTime();
}

/** A check takes one date for a link, so a link that is wanted at several dates needs as many checks. */
async function ask(
  service: Pick<Service, "check">,
  questions: ReadonlyMap<Search, string | undefined>,
): Promise<Map<Search, Found>> {
  const answers = new Map<Search, Found>();
  for (let open = [...questions]; open.length > 0; open = open.filter(([search]) => !answers.has(search))) {
    const dates = new Map(open.map(([{ url }, day]) => [url, day]));
    const urls = [...dates].map(([url, citedAt]) => ({ url, citedAt }));
    const links = await service.check(urls, ["archive"]);
    for (const [search] of open.filter(([{ url }, day]) => day === dates.get(url))) {
      const link = links.get(search.url);
      const hasNone = link?.unsuggested.some(({ reason }) => reason === "no-copy");
      answers.set(search, waybackCopy(suggested(link, "archive") ?? "") ?? (hasNone ? "none" : undefined));
    }
  }
  return answers;
}
