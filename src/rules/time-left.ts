import { POLITENESS, SECOND_MS } from "./limits.ts";

/** The polite second, and a usual answer's time. */
export const USUAL_TURN_MS = POLITENESS.gapMs + 200;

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
  const byPaceMs = settled === 0 ? 0 : ((now - createdAt) * pending) / settled;
  const allOnOneHostMs = pending * USUAL_TURN_MS;
  const leftMs = Math.min(allOnOneHostMs, Math.max(dueAt - now, byPaceMs));
  // The last links of an overdue check are those that hang or are retried, and nobody can say for how long.
  if (now - dueAt > POLITENESS.retryDelayMs && leftMs < POLITENESS.retryDelayMs) return null;
  return Math.max(1, Math.ceil(leftMs / SECOND_MS));
}
