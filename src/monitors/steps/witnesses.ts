// Silence looks the same whether the site is down or we are. A link that is known to work tells the two apart.

import { findCheck, listLinks } from "../../checks/read.ts";
import { startCheck } from "../../checks/start.ts";
import { domainOf, parseAddress } from "../../rules/address/address.ts";
import type { Witness } from "../../rules/verdict/health.ts";
import { changeProgress, readProgress } from "../store/progress.ts";
import { listWorking } from "../store/schedule.ts";
import { checkFor } from "./open-checks.ts";
import type { Step } from "./step.ts";

/** One may have died since its last test. */
const WITNESSES = 2;
const CANDIDATES = 200;

/**
 * Asks working links of the monitor's on other domains than the silent ones, and gives their answers once they have
 * come. Empty when it has none. The answers count for nothing else, so each link keeps its own schedule.
 */
export async function askWitnesses(
  step: Step,
  slot: "run" | "batch",
  silent: string[],
): Promise<Witness[] | "waiting"> {
  const { env, db } = step;
  const open = readProgress(db)[slot];
  const asked = open?.witnessId === undefined ? null : await findCheck(env, open.witnessId);
  if (asked?.state === "running") return "waiting";
  if (asked) {
    const links = await listLinks(env, asked, { limit: WITNESSES });
    return links.map(({ status, checkedAt }) => ({ status, checkedAt: Date.parse(checkedAt) }));
  }

  const domainFor = (url: string): string => domainOf(parseAddress(url)?.host ?? "");
  const byDomain = new Map(listWorking(db, CANDIDATES).map((url) => [domainFor(url), url]));
  for (const url of silent) byDomain.delete(domainFor(url));
  const links = [...byDomain.values()].slice(0, WITNESSES).map((url) => ({ url }));
  if (links.length === 0) return [];
  const check = checkFor(step, { kind: "urls", links }, { depth: "status", maxAge: 0, suggest: [] });
  // The question is ours, so it takes none of the customer's quota.
  await startCheck(env, { ...check, accountId: null });
  changeProgress(db, { [slot]: { ...open, witnessId: check.id } });
  return "waiting";
}
