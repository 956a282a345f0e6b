import { LINKS_A_BATCH } from "../src/monitors/store/schedule.ts";
import { countRows, countWoken, DAY, fillMonitors } from "../test/support/monitors.ts";
import { type Service, startService } from "../test/support/service.ts";

const LINKS_A_MONITOR = 1000;
const RUNS = 9;

/** One cron run with few and with many watched links: when none is due, and when all are, after a week of missed runs. */
export async function measureCron(): Promise<Record<string, number>> {
  const figures: Record<string, number> = {};
  for (const links of [1000, 1_000_000]) {
    const service = await startService();
    try {
      await fillMonitors(service, { monitors: links / LINKS_A_MONITOR, linksEach: LINKS_A_MONITOR });
      for (const [name, value] of Object.entries(await measureRuns(service))) {
        figures[`${links.toLocaleString("en")} links: ${name}`] = value;
      }
    } finally {
      await service.stop();
    }
  }
  return figures;
}

async function measureRuns(service: Service): Promise<Record<string, number>> {
  // Every message is dropped, so that the tests which a run starts are not timed with it.
  await service.control({ unreliability: 1 });
  const idleMs = await medianMs(service, 0);
  const idle = await countRows(service, service.cron);
  const backlogMs = await medianMs(service, 8 * DAY);
  await service.skip(DAY);
  const backlog = await countRows(service, service.cron);
  return {
    "idle run, ms": idleMs,
    "idle run, rows read": idle.read,
    "idle run, rows written": idle.written,
    "all due, ms": backlogMs,
    "all due, rows read": backlog.read,
    "all due, links started": (await countWoken(service)) * LINKS_A_BATCH,
  };
}

async function medianMs(service: Service, skipMs: number): Promise<number> {
  const timesMs: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    await service.skip(skipMs);
    const startMs = performance.now();
    await service.cron();
    timesMs.push(performance.now() - startMs);
  }
  return Math.round(timesMs.sort((a, b) => a - b)[RUNS >> 1] ?? 0);
}
