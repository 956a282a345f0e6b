import { expect } from "vitest";
import { startService } from "./service.ts";

/** A service for one test, which may then break it at will. No site may be asked too soon. */
export async function serviceFor({ onTestFinished }, options?: Parameters<typeof startService>[0]) {
  const service = await startService(options);
  onTestFinished(async () => {
    await service.stop();
    expect(service.web.tooSoon()).toEqual([]);
  });
  return { service, web: service.web, customer: await service.customer() };
}

export const pathsAt = (site, count): string[] => Array.from({ length: count }, (_, n) => site.url(`/${n}`));
