// A fresh MediaWiki on SQLite, served by PHP on loopback. The bot reaches it through a relay, which logs its requests
// and lets a test act between two of them.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { Mwn } from "mwn";
import { until } from "../../support/client.ts";

const MEDIAWIKI = process.env.MEDIAWIKI ?? "/usr/share/mediawiki";
const PASSWORD = "a password for tests";
export const BOT_PASSWORD = "0123456789abcdefghijklmnopqrstuv";

export interface BotRequest {
  at: number;
  userAgent: string;
  params: Record<string, string>;
}

const settings = (folder: string) => `
$wgPingback = false;
$wgUseInstantCommons = false;
$wgEnableEmail = false;
$wgCacheDirectory = '${folder}/cache';
$wgRateLimits = [];
$wgJobRunRate = 0;
$wgPasswordDefault = 'B';
$wgHooks['ApiMaxLagInfo'][] = function ( &$info ) {
  if ( file_exists( '${folder}/lag' ) ) $info['lag'] = 60;
};
`;

export type Wiki = Awaited<ReturnType<typeof startWiki>>;

export async function startWiki({ language = "en", templates = {} as Record<string, string>, moreSettings = "" } = {}) {
  if (!existsSync(MEDIAWIKI)) throw new Error("MediaWiki is missing. Run test/integrations/install.sh.");
  const folder = mkdtempSync(join(tmpdir(), "doorknock-mediawiki-"));
  const env = { ...process.env, MW_CONFIG_FILE: join(folder, "LocalSettings.php") };
  const maintain = (script: string, ...args: string[]) =>
    promisify(execFile)("php", [join(MEDIAWIKI, "maintenance", script), ...args], { env });

  /** Many pages at once, or revisions of the past. */
  async function importPages(revisions: [title: string, text: string, day?: string][]) {
    if (revisions.length === 0) return;
    const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    const pages = revisions.map(
      ([title, text, day = "2020-01-01"]) =>
        `<page><title>${escaped(title)}</title><revision><timestamp>${day}T00:00:00Z</timestamp>` +
        `<contributor><username>Admin</username></contributor><text>${escaped(text)}</text></revision></page>`,
    );
    const path = join(folder, "import.xml");
    writeFileSync(path, `<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">${pages.join("")}</mediawiki>`);
    await maintain("importDump.php", "--quiet", path);
  }

  const php = spawn("php", ["-d", "opcache.enable_cli=1", "-S", "127.0.0.1:0", "-t", MEDIAWIKI], { env });
  let phpLog = "";
  php.stderr.on("data", (chunk) => {
    phpLog += chunk;
  });
  const origin = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(phpLog)?.[0]);

  const requests: BotRequest[] = [];
  /** `refuse` gives the `Retry-After` of a 429 to answer with. */
  const hooks: { before?: (request: BotRequest) => unknown; refuse?: (request: BotRequest) => string | undefined } = {};
  const relay = createServer(async (incoming, outgoing) => {
    const { method, headers, url = "" } = incoming;
    const at = performance.now();
    const body = await buffer(incoming);
    const fields = body.length
      ? await new Response(body, { headers: { "content-type": `${headers["content-type"]}` } }).formData()
      : new URL(url, origin).searchParams;
    const request = { at, userAgent: `${headers["user-agent"]}`, params: Object.fromEntries(fields) as any };
    requests.push(request);
    await hooks.before?.(request);
    const retryAfter = hooks.refuse?.(request);
    if (retryAfter) return void outgoing.writeHead(429, { "retry-after": retryAfter }).end("Too many requests");
    forward(origin + url, { method, headers, agent: false }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 500, { ...reply.headers, connection: "close" }));
    })
      .on("error", () => outgoing.destroy())
      .end(body);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");

  const stop = async () => {
    relay.closeAllConnections();
    relay.close();
    php.kill();
    await once(php, "exit");
    rmSync(folder, { recursive: true, force: true });
  };
  const admin = new Mwn({ apiUrl: `${origin}/api.php`, silent: true, suppressAPIWarnings: true });
  admin.setDefaultParams({ maxlag: undefined });
  try {
    await maintain(
      "install.php",
      ...["--dbtype=sqlite", `--dbpath=${folder}`, `--confpath=${folder}`, `--server=${origin}`, "--scriptpath="],
      ...[
        "--skins=Vector",
        "--extensions=Cite,ParserFunctions,TemplateData",
        `--lang=${language}`,
        `--pass=${PASSWORD}`,
        "Harbour wiki",
        "Admin",
      ],
    );
    appendFileSync(env.MW_CONFIG_FILE, settings(folder) + moreSettings);
    for (const [name, ...flags] of [["LinkBot", "--bot"], ["Newcomer"]]) {
      await maintain("createAndPromote.php", ...flags, name, PASSWORD);
      await maintain(
        "createBotPassword.php",
        "--appid=doorknock",
        "--grants=basic,highvolume,editpage",
        name,
        BOT_PASSWORD,
      );
    }
    await admin.login({ username: "Admin", password: PASSWORD });
    // The installer's welcome links to real sites.
    await admin.save((await admin.query({ meta: "siteinfo" })).query?.general.mainpage, "Welcome.");
    await importPages(Object.entries(templates).map(([name, text]) => [`Template:${name}`, text]));
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    api: `http://127.0.0.1:${(relay.address() as AddressInfo).port}/api.php`,
    origin,
    admin,
    requests,
    hooks,
    stop,
    importPages,
    save: (title: string, text: string) => admin.save(title, text),
    /** Newest first. */
    async history(title: string) {
      const { query } = await admin.query({
        titles: title,
        prop: "revisions",
        rvprop: ["user", "comment", "content"],
        rvslots: "main",
        rvlimit: 50,
      });
      return query?.pages[0].revisions.map(({ user, comment, slots }) => ({ user, comment, text: slots.main.content }));
    },
    async text(title: string): Promise<string> {
      return (await this.history(title))[0].text;
    },
    setLagging: (isLagging: boolean) =>
      isLagging ? writeFileSync(join(folder, "lag"), "") : rmSync(join(folder, "lag"), { force: true }),
  };
}
