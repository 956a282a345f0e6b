import { POLITENESS, SECOND_MS } from "../rules/limits.ts";

/** The polite second, and a usual answer's time. */
export const USUAL_TURN_MS = POLITENESS.gapMs + 200;

/** One host's share of a check, in addresses. */
export interface HostProgress {
  remaining: number;
  done: number;
  firstDoneAt: number;
  lastDoneAt: number;
}

/** How fast the check gets through hosts, where it has more than it lets out at once. */
interface Breadth {
  waiting: number;
  count: number;
  since: number;
}

/**
 * The slowest host sets the time, at the pace that it has shown: other customers' turns and slow answers are in that.
 * Null while a host that could be the slowest has shown none.
 */
export function estimateMsLeft(hosts: HostProgress[], breadth: Breadth, now: number): number | null {
  let measuredMs = breadth.count > 0 ? ((now - breadth.since) * breadth.waiting) / breadth.count : 0;
  let unmeasuredMs = 0;
  for (const host of hosts) {
    if (host.done < 2) unmeasuredMs = Math.max(unmeasuredMs, host.remaining * USUAL_TURN_MS);
    else measuredMs = Math.max(measuredMs, hostMsLeft(host, now));
  }
  return measuredMs > 0 && measuredMs >= unmeasuredMs ? Math.max(SECOND_MS, measuredMs) : null;
}

function hostMsLeft({ remaining, done, firstDoneAt, lastDoneAt }: HostProgress, now: number): number {
  // A wait that is already longer than the usual turn counts as a turn.
  const turnMs = Math.max((lastDoneAt - firstDoneAt) / (done - 1), (now - firstDoneAt) / done);
  return remaining * turnMs - Math.min(turnMs / 2, now - lastDoneAt);
}
