import { afterAll, expect } from "vitest";
import { startService } from "./service.ts";

/** One service for a file's tests, each of which brings sites of its own. None may be asked too soon. */
export async function sharedService(options?: Parameters<typeof startService>[0]) {
  const service = await startService(options);
  afterAll(async () => {
    await service.stop();
    expect(service.web.tooSoon()).toEqual([]);
    expect(service.errors()).toEqual([]);
  });
  return service;
}
