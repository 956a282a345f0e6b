import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env.CHROMIUM ?? candidates.find((candidate) => existsSync(candidate));
  if (!path) throw new Error("These tests need Chromium: put it on PATH, or name it in CHROMIUM.");
  return path;
}

export type Browser = Awaited<ReturnType<typeof startBrowser>>;

/**
 * A Chromium that can reach 127.0.0.1 and nothing else. A trace still shows it connect() a UDP socket to a public IPv6
 * address: that only asks the kernel whether there is a route, and sends nothing.
 */
export async function startBrowser() {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-background-networking",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  return {
    /** A page with cookies of its own. `faults` gathers script errors, dialogs and breaches of the security policy. */
    async open(options: BrowserContextOptions = {}) {
      const page = await (await browser.newContext(options)).newPage();
      page.setDefaultTimeout(90_000);
      const faults: string[] = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()));
      page.on("dialog", (dialog) => {
        faults.push(`A dialog opened: ${dialog.message()}`);
        return dialog.dismiss();
      });
      return { page, faults };
    },
    stop: () => browser.close(),
  };
}

/** What axe objects to on the page, in light and in dark. It needs a page with JavaScript on. */
export async function axeViolations(page: Page) {
  // Evaluated, since the page's policy admits no added script element.
  await page.evaluate(axe.source);
  const found: string[] = [];
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
    found.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}: ${id}: ${html}`)));
  }
  return found;
}
