import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../src/cli/runtime/project.ts";
import { until } from "../support/client.ts";

const SHOWN = [
  "https://ferry.test/timetable (404)",
  "bot wall: Cloudflare",
  "Moved to: https://tides.test/tables/today",
  "The domain is parked",
  "The site shows its error page",
  "not the section named after the #",
  "Same page over https: https://charts.test/",
  "(https://web.archive.org/web/20210614093000/https://ferry.test/timetable)",
  "harbourclub.test is proven, by dns",
  "New address: https://harbourclub.test/gallery/launch",
  "robots.txt keeps crawlers",
  "Health: failing",
  "The site's owner asked us not to visit",
];

test("the demo shows each feature, keeps the pace, and serves its pages until Ctrl-C", {
  timeout: 600_000,
}, async () => {
  const demo = spawn(process.execPath, [join(ROOT, "demo/main.ts"), "--serve"], { env: {} });
  const ended = once(demo, "close");
  let output = "";
  for (const stream of [demo.stdout, demo.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
  try {
    await until(() => output.includes("export ADMIN_TOKEN") || demo.exitCode !== null, 580);
    for (const part of SHOWN) expect(output).toContain(part);
    expect(output).toMatch(/at least 1\.\d+ s apart/);
    expect(output).not.toContain("at least 0.");
    const pages = [...output.matchAll(/ {2}(http:\/\/127\S+)$/gm)].map(([, url]) => url as string);
    expect(await Promise.all(pages.map(async (url) => (await fetch(url)).ok))).not.toContain(false);
    const entrance = /signed in as the studio +(\S+)/.exec(output)?.[1] as string;
    const { headers } = await fetch(entrance, { redirect: "manual" });
    const cookie = headers.get("set-cookie")?.split(";")[0] as string;
    const app = await (await fetch(headers.get("location") as string, { headers: { cookie } })).text();
    expect(app).toMatch(/Northlight Studio.*tidemuseum\.test.*5 broken.*needs proof/s);
  } finally {
    demo.kill("SIGINT");
  }
  expect((await ended)[0]).toBe(0);
});
