import { execFile } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../src/cli/runtime/project.ts";
import { DAY_MS, SECOND_MS } from "../../../src/rules/limits.ts";
import { until } from "../../support/client.ts";
import { type Service, sleep } from "../../support/service.ts";
import { html } from "../../support/web.ts";
import { BOT_PASSWORD, type Wiki } from "./wiki.ts";

/** The built command, in a folder of its own with a settings file, as a customer of its own. */
export async function setUpBot(service: Service, wiki: Wiki, settings: Record<string, unknown> = {}) {
  const customer = await service.customer();
  const cwd = mkdtempSync(join(service.stateDir, "bot-"));
  const lines = Object.entries({ api: wiki.api, user: "LinkBot@doorknock", edits_per_minute: 6000, ...settings }).map(
    ([key, value]) => `${key} = ${JSON.stringify(value)}`,
  );
  writeFileSync(join(cwd, "doorknock-wiki.toml"), ["[wikis.harbour]", ...lines].join("\n"));
  const env = { DOORKNOCK_API: service.url, DOORKNOCK_KEY: customer.key, DOORKNOCK_WIKI_PASSWORD: BOT_PASSWORD };
  const command = (...args: string[]) =>
    new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      execFile(
        process.execPath,
        [join(ROOT, "dist/cli.js"), "wiki", ...args],
        { cwd, env },
        (error, stdout, stderr) => {
          if (process.env.VERBOSE) console.error(args, stdout, stderr);
          resolve({ code: error?.code ?? 0, stdout, stderr });
        },
      );
    });
  const isIdle = async () => {
    const [{ running, counts }] = (await customer.must("GET", "/v1/monitors")).items;
    if (!running && counts.undecided > 0) await service.cron();
    return !running && counts.undecided === 0;
  };
  return {
    /** Lets each span of days pass, and the monitor test its links at its end. */
    async testAgainAfter(...spans: number[]) {
      for (const days of spans) {
        await until(isIdle);
        const asked = service.web.log.length;
        // The skip would end the pause that the hosts are still owed.
        await sleep(SECOND_MS);
        await service.skip(days * DAY_MS);
        await service.cron();
        await until(() => service.web.log.length > asked);
      }
      await until(isIdle);
    },
    cwd,
    env,
    customer,
    command,
    run: (...args: string[]) => command("run", "harbour", ...args),
    async watched(query = ""): Promise<string[]> {
      const [{ id }] = (await customer.must("GET", "/v1/monitors")).items;
      return (await customer.must("GET", `/v1/monitors/${id}/links?${query}`)).items.map(({ url }) => url);
    },
  };
}

/** An http link that the service will suggest upgrading. */
export function upgradable(service: Service) {
  const url = service.web.site({ "/": html() }).url();
  return { url, twin: url.replace("http:", "https:") };
}
