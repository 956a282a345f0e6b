import { globSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openStateFolder } from "../../src/cli/runtime/state-folder.ts";
import { Client, until } from "../support/client.ts";
import { Web } from "../support/web.ts";
import { Folders, launch, run } from "./command.ts";

const folders = new Folders();
let web: Web;
let serve: string[];

beforeAll(async () => {
  web = await Web.start();
  serve = ["serve", "--upstream", web.address, "--port"];
});
afterAll(() => {
  web.stop();
  folders.remove();
});

test.concurrent("it serves, keeps its folder to itself, and stops cleanly", async () => {
  const cwd = folders.with();
  const server = launch(cwd, [...serve, "0"], { env: { ADMIN_TOKEN: "admin-token-for-tests" } });
  try {
    const url = await until(() => /http:\S+/.exec(server.output.stdout)?.[0]);
    const { apiKey } = await new Client(url, "admin-token-for-tests").must("POST", "/admin/accounts", { name: "a" });
    const silent = web.site({ "*": { fault: "drop" } });
    expect((await new Client(url, apiKey).checkOne(silent.url())).verdict).toBe("unknown");
    expect((await run(cwd, [...serve, "0"])).stderr).toContain("Another Doorknock is using .doorknock.");
  } finally {
    server.signal("SIGINT");
  }
  const { code, stderr } = await server.ended;
  expect(code).toBe(0);
  expect(stderr.replace(/^\{"level".*\n/gm, "")).toBe("");
  using _isFreeAgain = await openStateFolder(join(cwd, ".doorknock"));
});

test.concurrent("anyone can sign up with no set-up, and the mail is in the terminal alone", async () => {
  const cwd = folders.with();
  const server = launch(cwd, [...serve, "0"], { env: { TMPDIR: cwd } });
  try {
    const url = await until(() => /http:\S+/.exec(server.output.stdout)?.[0]);
    const post = (to: string, fields = {}) =>
      fetch(to, { method: "POST", body: new URLSearchParams(fields), redirect: "manual" });
    await post(`${url}/signin`, { email: "ann@people.test" });
    const link = await until(() => /^\| (http\S+)\n/m.exec(server.output.stderr)?.[1]);
    expect(server.output.stderr).toContain("| Mail to ann@people.test");
    expect((await post(link)).headers.get("location")).toBe("/app");
    expect(globSync("{.doorknock/,}**/*.{txt,eml}", { cwd })).toEqual([]);
  } finally {
    server.signal("SIGINT");
    await server.ended;
  }
});

test.concurrent.each([
  ["Give a whole number", () => "eighty", {}],
  ["is in use. Name another with --port.", () => web.address.split(":")[1] as string, {}],
  ["MAIL_FROM", () => "0", { MAIL_FROM: "nobody" }],
])("it refuses to start: %s", async (message, port, env) => {
  const reply = await run(folders.with(), [...serve, port()], { env });
  expect(reply).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});
