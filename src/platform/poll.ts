const INTERVAL_MS = 200;

/**
 * For a request that waits for other work, such as a task, to store its outcome. Running a task directly would be
 * quicker, but its requests would then start within the visitor's own. Null when the time is up.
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
