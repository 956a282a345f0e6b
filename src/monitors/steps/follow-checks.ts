// Takes what an ended check has found, a stretch at a time.

import type { Check } from "../../checks/check.ts";
import { findCheck, listPages } from "../../checks/read.ts";
import { withoutFragment } from "../../rules/address/address.ts";
import { HEALTH, hasSiteAnswered } from "../../rules/verdict/health.ts";
import type { Reason } from "../../rules/verdict/reasons.ts";
import { toPlaces } from "../rules/page-model.ts";
import { noteSourceError } from "../store/events.ts";
import { type Reading, takeReadings } from "../store/pages.ts";
import { type Batch, changeProgress, type Run, readProgress } from "../store/progress.ts";
import { removeWhatLeft, startNotes } from "../store/removals.ts";
import { noteUnreadPages } from "../store/results.ts";
import { makeOwnLinksDue } from "./open-checks.ts";
import { registerLinks } from "./publish.ts";
import { type Step, sourceOf } from "./step.ts";
import { takeLinks } from "./take-links.ts";
import { askWitnesses } from "./witnesses.ts";

const PAGES_A_STEP = 200;
/** Our own faults and limits. */
const OURS: readonly (Reason | null)[] = ["checker-error", "over-limit"];
const SILENCES: readonly (Reason | null)[] = ["timeout", "unavailable"];

/** `more` asks for another step at once. After `failed`, the same work would only fail again for now. */
export type Turn = "waiting" | "more" | "closed" | "failed";

export async function followBatch(step: Step, batch: Batch): Promise<Turn> {
  const check = batch.isStarted ? await findCheck(step.env, batch.id) : null;
  if (check?.state === "running") return "waiting";
  const recheckedAt = batch.isRecheck ? batch.openedAt : undefined;
  const taken = check && (await takeLinks(step, check, { slot: "batch", recheckedAt }));
  if (taken === "waiting") return taken;
  // Links that got no result are still due.
  changeProgress(step.db, { batch: null });
  return check && check.state !== "done" ? "failed" : "closed";
}

export async function followRun(step: Step, open: Run): Promise<Turn> {
  const { env, db } = step;
  const check = open.isStarted ? await findCheck(env, open.id) : null;
  if (!check) {
    // One whose start failed is still due. One that did start was deleted by its customer.
    changeProgress(db, { run: null, ...(!open.isStarted && { nextRunAt: open.openedAt, readAt: null }) });
    return "closed";
  }
  if (check.state === "running") return "waiting";

  const run = { ...open, notes: open.notes ?? startNotes(db) };
  if (check.finalUrl !== null) changeProgress(db, { readUrl: check.finalUrl });
  if (run.pagesAfter !== null) {
    const { readings, next } = await readPages(step, check, run.pagesAfter);
    db.transaction(() => {
      takeReadings(db, sourceOf(step), readings, run.notes, run.openedAt);
      run.pagesAfter = next;
      changeProgress(db, { run });
    });
    if (next !== null) return "more";
  }
  await registerLinks(step);
  const taken = await takeLinks(step, check, { slot: "run", after: run.linksAfter });
  if (taken === "waiting") return taken;
  if (check.kind === "site") noteUnreadPages(db, sourceOf(step), taken.results, run.notes);
  if (taken.next === null) {
    // A source that could not be read is its check's one link.
    const hasAnswered = taken.results.some(({ result }) => hasSiteAnswered(result));
    return endRun(step, check, run, SILENCES.includes(check.failure) && !hasAnswered);
  }
  changeProgress(db, { run: { ...run, linksAfter: taken.next } });
  return "more";
}

async function endRun(
  step: Step,
  check: Check,
  run: Run & Required<Pick<Run, "notes">>,
  isSilent: boolean,
): Promise<Turn> {
  const { db } = step;
  const witnesses = isSilent ? await askWitnesses(step, "run", [check.target ?? ""]) : [];
  if (witnesses === "waiting") return witnesses;
  const now = Date.now();
  const { nextRunAt, firstRunEndedAt, faultSince = now } = readProgress(db);
  if (OURS.includes(check.failure) || (witnesses.length > 0 && !witnesses.some(hasSiteAnswered))) {
    // Our own trouble is no news of the source, and does not use up the week's reading.
    changeProgress(db, {
      run: null,
      readAt: null,
      faultSince,
      nextRunAt: Math.min(nextRunAt, now + HEALTH.retestAfterFaultMs),
    });
    return "closed";
  }
  db.transaction(() => {
    const source = sourceOf(step);
    const { state, cutShort } = check;
    changeProgress(db, { run: null, faultSince: undefined });
    if (state === "cancelled") return;
    changeProgress(db, { cutShort, pagesLeft: check.pagesLeft, firstRunEndedAt: firstRunEndedAt ?? now });
    noteSourceError(db, source, check.error, now);
    if (state === "done") removeWhatLeft(db, source, run.notes, { cutShort, at: now });
    const withSource = check.kind === "site" && state === "done" && !run.notes.isKeptOutByRobots;
    makeOwnLinksDue(step, run.openedAt, { withSource });
  });
  return "closed";
}

/** The next pages, each with all its parts. `next` is null after the last. */
async function readPages(
  { env }: Step,
  check: Check,
  after: number | undefined,
): Promise<{ readings: Reading[]; next: number | null }> {
  const parts = await listPages(env, check, { after, limit: PAGES_A_STEP });
  let next: number | null = null;
  for (let last = parts.at(-1); last && next === null; last = parts.at(-1)) {
    const [following] = await listPages(env, check, { after: last.position, limit: 1 });
    if (!following) break;
    if (following.url === last.url) parts.push(following);
    else next = last.position;
  }
  const readings = [...Map.groupBy(parts, ({ url }) => withoutFragment(url))].map(([url, own]) => ({
    url,
    isWhole: own.every((part) => part.isWhole),
    version: own[0]?.version,
    places: own.flatMap((part) => toPlaces(part.links)),
  }));
  return { readings, next };
}
