import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Web } from "../support/web.ts";
import { Folders, run } from "./command.ts";

test("a local run names a bad certificate, and fails on it", async ({ onTestFinished }) => {
  const folders = new Folders();
  const cwd = folders.with();
  const making = "req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost";
  execFileSync("openssl", making.split(" "), { cwd, stdio: "ignore" });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(cwd, name)));
  const server = createServer({ key, cert }, (_, response) => response.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const web = await Web.start();
  onTestFinished(() => {
    server.close();
    web.stop();
    folders.remove();
  });

  const hosts = [`127.0.0.1:${(server.address() as AddressInfo).port}`, web.address];
  const notes = folders.with({ "notes.md": hosts.map((host) => `<https://${host}/>`).join("\n\n") });
  const flags = ["--allow-host", hosts.join(), "--upstream", web.address, "--format", "json"];
  const { code, stdout } = await run(notes, ["check", "notes.md", ...flags]);
  const byHost = new Map(JSON.parse(stdout).links.map((link) => [new URL(link.url).host, link]));
  expect(hosts.map((host) => byHost.get(host))).toMatchObject([
    { reason: "bad-certificate", evidence: "Its certificate is signed by no known authority." },
    { reason: "bad-certificate", evidence: "It does not speak TLS on this port." },
  ]);
  expect(code).toBe(1);
});
