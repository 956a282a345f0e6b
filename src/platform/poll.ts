const INTERVAL_MS = 200;

/**
 * For a request that waits for an errand's outcome to appear in D1. Calling the gate directly would be quicker,
 * but then the errand's request would start within the visitor's own. Null when the time is up.
 */
export async function pollUntil<Found>(
  probe: () => Promise<Found | null | undefined>,
  timeoutMs: number,
): Promise<Found | null> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    await scheduler.wait(INTERVAL_MS);
    const found = (await probe()) ?? null;
    if (found !== null || Date.now() >= deadline) return found;
  }
}
