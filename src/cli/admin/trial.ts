import { Command } from "commander";
import { Doorknock } from "../../client/client.ts";
import type { LinkView } from "../../contract/checks.ts";
import { MINUTE_MS } from "../../rules/limits.ts";
import { EXIT } from "../exit-codes.ts";
import { table } from "../layout.ts";
import { hostAndPort, webAddress } from "../option-values.ts";
import { print } from "../replies.ts";
import { say } from "../terminal.ts";
import { Operator } from "./operator.ts";
import { ASSUMPTIONS, type Observation, type Trial } from "./trial/assumptions.ts";
import { TrialSite } from "./trial/trial-site.ts";

/** Longer than the service waits out a fault of its own. */
const LONGEST_CHECK_MS = 2 * MINUTE_MS;

interface TrialOptions {
  listen?: string;
  badCertificate?: string;
}

type Row = Observation & { assumption: string };

export const trialCommand = new Command("trial")
  .description("try a deployment against a site of your own, and say which assumptions about Cloudflare hold")
  .argument("<site>", "the address of a site that you run", webAddress)
  .option("--listen <host:port>", "serve the trial's own pages here; the site's address must lead to it", hostAndPort)
  .option("--bad-certificate <url>", "an address of yours whose certificate is not valid", webAddress)
  .action(async (site: string, options: TrialOptions, command: Command) => {
    const rows = await runTrial(new Operator(command).client, new URL(site), options);
    print(command, {
      json: rows,
      lines: table(rows.map(({ result, assumption, seen }) => [result, assumption, seen])),
    });
    if (rows.some(({ result }) => result === "fails")) process.exitCode = EXIT.problems;
  });

async function runTrial(operator: Doorknock, site: URL, { listen, badCertificate }: TrialOptions): Promise<Row[]> {
  const { stopped } = await operator.service.health();
  if (stopped) throw new Error("All requests to sites are stopped. To go on: doorknock admin resume");
  using own = listen === undefined ? undefined : await TrialSite.listen(listen);
  const botPage = await (await fetch(`${operator.url}/bot`)).text();
  const marker = `trial-${crypto.randomUUID()}`;
  const account = await operator.admin.accounts.create({ name: "Trial" });
  const customer = new Doorknock({ url: operator.url, key: account.apiKey });
  try {
    return await observeAll({
      ...{ site, badCertificate, botPage, marker },
      check: (url) => checkLink(customer, url, marker),
      own: own && { urlOf: (name) => new URL(`${own.folder}/${name}`, site).href, log: own.log },
    });
  } finally {
    await operator.admin.accounts.update(account.id, { suspended: true });
  }
}

async function observeAll(trial: Trial): Promise<Row[]> {
  const rows: Row[] = [];
  let isBlocked = false;
  for (const { claim, isBasic, observe } of ASSUMPTIONS) {
    if (process.stderr.isTTY && !isBlocked) say(`Trying: ${claim}`);
    const observation: Observation = isBlocked
      ? { result: "not tried", seen: "" }
      : await Promise.try(observe, trial).catch((error: Error) => ({ result: "fails", seen: error.message }));
    rows.push({ assumption: claim, ...observation });
    if (isBasic && observation.result === "fails") isBlocked = true;
  }
  return rows;
}

async function checkLink(customer: Doorknock, url: string, marker: string): Promise<LinkView> {
  const headers = { cookie: `trial=${marker}`, "x-forwarded-for": marker };
  const cancelWhen = AbortSignal.timeout(LONGEST_CHECK_MS);
  const { id, links } = await customer.check({ urls: [url], depth: "content", maxAge: 0 }, { headers, cancelWhen });
  await customer.checks.delete(id);
  const [link] = links;
  if (!link) throw new Error("no result in two minutes: see the queue's consumer, and the Worker's log");
  return link;
}
