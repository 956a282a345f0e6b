import { MINUTE_MS, POLITENESS, SECOND_MS } from "../rules/limits.ts";

/** The polite second, and a usual answer's time. */
export const USUAL_TURN_MS = POLITENESS.gapMs + 200;

/** A check finds links faster than it settles them at first, so its pace tells only after this much of it. */
const TELLING = { share: 0.2, afterMs: MINUTE_MS };

interface Progress {
  total: number;
  pending: number;
  createdAt: number;
  /** When the busiest host's links can be through. */
  dueAt: number;
}

/** The busiest host sets the time, unless the pace so far says that it will take longer. */
export function estimateSecondsLeft({ total, pending, createdAt, dueAt }: Progress, now: number): number | null {
  if (pending === 0) return null;
  const settled = total - pending;
  const hasPace = settled > 0 && (settled >= total * TELLING.share || now - createdAt >= TELLING.afterMs);
  // Nothing is waiting for a host's pace, as on the user's own machine, so there is nothing to go by yet.
  if (!hasPace && dueAt <= now) return null;
  const byPaceMs = hasPace ? ((now - createdAt) * pending) / settled : 0;
  const allOnOneHostMs = pending * USUAL_TURN_MS;
  const leftMs = Math.min(allOnOneHostMs, Math.max(dueAt - now, byPaceMs));
  // The last links of an overdue check are those that hang or are retried, and nobody can say for how long.
  if (now - dueAt > POLITENESS.retryDelayMs && leftMs < POLITENESS.retryDelayMs) return null;
  return Math.max(1, Math.ceil(leftMs / SECOND_MS));
}
