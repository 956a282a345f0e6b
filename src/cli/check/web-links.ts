import type { CheckView } from "../../contract/checks.ts";
import type { ReportedLink } from "../../contract/formats/report.ts";
import { fromTyped, hostOf } from "../../rules/address/address.ts";
import { findAddressFault, isLoopback, isOwnMachine } from "../../rules/address/guard.ts";
import type { CheckOptions } from "../check.ts";
import { type ConnectionOptions, withService } from "../connection.ts";
import { say } from "../terminal.ts";
import { judged } from "./findings.ts";
import type { Inputs } from "./inputs.ts";

export interface Outcome {
  checks: CheckView[];
  links: ReportedLink[];
}

export async function checkWebLinks(inputs: Inputs, options: CheckOptions): Promise<Outcome> {
  const { pages, listed } = inputs;
  const { api, allowHost = [], site: isCrawl } = options;
  const barred = api
    ? undefined
    : pages.map(fromTyped).find((page) => isLoopback(hostOf(page)) && !isOwnMachine(page, allowHost));
  if (barred) throw new Error(`${barred} is on this machine. To check it, add --allow-host ${new URL(barred).host}`);
  const unasked = judgeUnasked(inputs, options);
  if (unasked) return unasked;
  const { runChecks } = await import("./run-checks.ts");
  const outcome = await withService(options, (client) => runChecks(client, { pages, isCrawl, listed }, options));
  const { adviseOnToken } = await import("./token-advice.ts");
  const advice = api ? null : adviseOnToken(outcome.links, Boolean(process.env.GITHUB_TOKEN));
  if (advice) say(advice);
  return outcome;
}

/** The outcome if every link can be judged by its address alone, so that no service has to start. Otherwise null. */
export function judgeUnasked({ pages, listed }: Inputs, { api, allowHost = [] }: ConnectionOptions): Outcome | null {
  const links: ReportedLink[] = [];
  for (const link of listed) {
    const fault = findAddressFault(link.url, allowHost);
    // A service elsewhere may have hosts of its own.
    if (!fault || (api && fault.reason === "private-address")) return null;
    links.push(judged(link, fault.reason, fault.evidence));
  }
  return pages.length === 0 ? { checks: [], links } : null;
}
