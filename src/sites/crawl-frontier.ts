import type { Check } from "../checks/check.ts";
import type { Env } from "../env.ts";
import type { Errand } from "../probe/gate.ts";
import type { Result } from "../rules/result.ts";

export async function planCrawling(
  _env: Env,
  _check: Check,
  _proven: string[],
  _urls: string[],
): Promise<{ urls: Set<string>; results: Map<string, Result>; errands: Errand[] }> {
  return { urls: new Set(), results: new Map(), errands: [] };
}
