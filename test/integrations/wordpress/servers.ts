// Debian's WordPress on MariaDB and PHP's own web server, in a temporary folder. install.sh installs them.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { until } from "../../support/client.ts";
import type { Reply } from "../../support/web.ts";

export const run = promisify(execFile);
/** The newest. Debian 12's own, the oldest that the plugin admits, is in /usr/share/wordpress. */
const DEBIAN_WORDPRESS = process.env.WORDPRESS ?? "/opt/doorknock-wordpress";
const BUILD = join(import.meta.dirname, "../../../integrations/wordpress/build.ts");

export type Servers = Awaited<ReturnType<typeof startServers>>;

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function startServers() {
  if (!existsSync(DEBIAN_WORDPRESS)) throw new Error("Run test/integrations/install.sh first.");
  const folder = mkdtempSync(join(tmpdir(), "doorknock-wordpress-"));
  const [root, socket, zip, log] = ["www", "db.sock", "plugin.zip", "php.log"].map((name) => join(folder, name));
  const database = [
    "--no-defaults",
    // On starting, a server deletes the temporary tables that it finds, which might be another file's.
    `--tmpdir=${folder}`,
    `--datadir=${folder}/db`,
    `--user=${userInfo().username}`,
    "--debug-no-sync",
    "--skip-name-resolve",
  ];
  await Promise.all([
    run("cp", ["-rL", DEBIAN_WORDPRESS, root]),
    run("mariadb-install-db", [...database, "--auth-root-authentication-method=normal", "--skip-test-db"]),
    run("node", [BUILD, zip]),
  ]);
  cpSync(join(import.meta.dirname, "fixtures"), root, { recursive: true });
  writeFileSync(log, "");
  symlinkSync(".", join(root, "blog"));

  const port = await freePort();
  // Each leads a process group, so that PHP's workers stop with it.
  const options = { detached: true, stdio: "ignore", env: { ...process.env, PHP_CLI_SERVER_WORKERS: "8" } } as const;
  const children = [
    spawn(
      "/usr/sbin/mariadbd",
      [...database, `--socket=${socket}`, "--skip-networking", "--innodb-flush-method=nosync"],
      options,
    ),
    spawn("php", ["-S", `127.0.0.1:${port}`, "-t", root, join(root, "router.php")], options),
  ];
  const kill = () => {
    for (const child of children.filter(isRunning)) process.kill(-(child.pid as number), "SIGKILL");
  };
  process.once("exit", kill);
  const sql = (statement: string) => run("mariadb", ["--no-defaults", "-uroot", `-S${socket}`, "-e", statement]);
  await until(() => sql("SELECT 1").catch(() => false));

  /** Asks PHP's server for a URL, whatever its host. */
  async function ask(url: string, method = "GET"): Promise<Reply> {
    const { host, pathname, search } = new URL(url);
    const sent = request({ host: "127.0.0.1", port, method, path: pathname + search, headers: { host } }).end();
    const [response] = await once(sent, "response");
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  }

  return {
    root,
    zip,
    sql,
    ask,
    /** Makes a run of `php` keep its compiled code, which is most of the cost of loading WordPress. */
    phpFlags: ["enable_cli=1", "file_cache_only=1", `file_cache=${folder}`].map((flag) => `-dopcache.${flag}`),
    proxy: `http://127.0.0.1:${port}`,
    /** PHP's notices, warnings and errors that involve the plugin. */
    faults: () => readFileSync(log, "utf8").match(/^.*(?:plugins\/doorknock|Doorknock\\|Fatal).*/gm) ?? [],
    async stop() {
      const exits = children.filter(isRunning).map((child) => once(child, "exit"));
      kill();
      await Promise.all(exits);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

function isRunning(child: ChildProcess) {
  return child.exitCode === null && child.signalCode === null;
}
