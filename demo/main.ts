import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { EXIT } from "../src/cli/exit-codes.ts";
import { catchInterrupts, interrupted } from "../src/cli/interrupt.ts";
import { table } from "../src/cli/layout.ts";
import { say } from "../src/cli/terminal.ts";
import type { SiteView } from "../src/contract/sites.ts";
import { SECOND_MS } from "../src/rules/limits.ts";
import type { Visit } from "../test/support/web.ts";
import { CLUB, NOTES, startSampleWeb } from "./sample-web.ts";
import { Stage } from "./stage.ts";
import { type Studio, startEntrance, startStudio } from "./studio.ts";

const { values } = parseArgs({ options: { serve: { type: "boolean" } } });
const folder = mkdtempSync(join(tmpdir(), "doorknock-demo-"));
const { web, publishProof } = await startSampleWeb();
const stage = await Stage.start(folder, web.address);
catchInterrupts();
// The studio has a service and a web of its own, so that its weeks can pass during the tour.
const studio = values.serve ? await startStudio(join(folder, "studio")) : null;
try {
  await tour();
  if (studio) await stayUp(studio);
  else stage.note("\nTo open the app, signed in to an account with sites and their history: npm run demo -- --serve");
} catch (error) {
  if (!interrupted.aborted) say(`The demo stopped. ${(error as Error).message}`);
  process.exitCode = 1;
} finally {
  await Promise.allSettled([stage.stop(), studio?.session]);
  for (const each of [web, studio?.web]) each?.stop();
  rmSync(folder, { recursive: true, force: true });
}

async function tour(): Promise<void> {
  stage.note("This is the real service and the real command, before a sample web. Nothing leaves this machine.");

  stage.announce("Check a page");
  await stage.run(`check ${CLUB}/links`, EXIT.problems);

  stage.announce("Find the dead pages that answer 200");
  await stage.run(`check ${CLUB}/racing --suggest https`, EXIT.problems);

  stage.announce("Repair a file");
  writeFileSync(join(folder, "notes.md"), NOTES);
  await stage.run("fix notes.md --archive-now");

  stage.announce("Prove that a site is yours");
  await stage.run(`sites add ${CLUB}`);
  const [claim] = await stage.client.sites.list().all();
  publishProof((claim as SiteView).token);
  stage.note("The club adds the DNS record.");
  await stage.run(`sites verify ${CLUB}`);

  stage.announce("Crawl it, and say where its old addresses have gone");
  await stage.run(`sites rewrites add '${CLUB}/photos/*' '${CLUB}/gallery/$1'`);
  await stage.run(`check --site ${CLUB} --suggest rewritten`, EXIT.problems);

  stage.announce("Keep watching a page");
  await stage.run(`monitors add ${CLUB}/news --name News --wait`);

  stage.announce("A site's owner turns Doorknock away");
  await stage.askNotToCrawl({ host: "tides.test", email: "keeper@tides.test" });
  await stage.run("check notes.md --exclude ferry.test");

  stage.announce("What the sites' own logs saw");
  for (const [host, visits] of Map.groupBy(web.log, (visit) => visit.host)) {
    console.log(`${host.padEnd(18)}${describeVisits(visits)}`);
  }
  console.log(`All from ${[...new Set(web.log.map(({ headers }) => headers["user-agent"]))].join(" and ")}`);
}

function describeVisits(visits: Visit[]): string {
  const methods = [...Map.groupBy(visits, ({ method }) => method)].map(([method, { length }]) => `${length} ${method}`);
  const gapsMs = visits.slice(1).map(({ at }, index) => at - (visits[index] as Visit).at);
  const closest = gapsMs.length === 0 ? "" : `at least ${(Math.min(...gapsMs) / SECOND_MS).toFixed(3)} s apart`;
  return `${methods.join(", ").padEnd(16)}${closest}`.trimEnd();
}

async function stayUp(studio: Studio): Promise<void> {
  stage.announce("A web studio has had its clients' sites watched for four weeks, on a fast clock");
  stage.note("The last of those runs are ending…");
  const session = await studio.session;
  const served = await Stage.start(studio.folder, studio.web.address);
  await using _stopping = { [Symbol.asyncDispose]: () => served.stop() };

  stage.announce("Try it yourself, until Ctrl-C");
  const { url } = served.client;
  const pages = [
    ["The app, signed in as the studio", await startEntrance(url, session)],
    [`Free check of ${CLUB}/links`, `${url}/`],
    ["Sign up yourself (mail shows here)", `${url}/signin`],
    ["For site owners", `${url}/bot`],
    ["API reference", `${url}/docs`],
  ];
  console.log(`${table(pages).join("\n")}\n\nFor the API or the command:`);
  for (const [name, value] of Object.entries(served.env)) console.log(`  export ${name}=${value}`);
  served.showMail();
  if (!interrupted.aborted) await once(interrupted, "abort");
}
