import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { sleep } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";

const service = await sharedService();

test("the local queues go on after this process was busy just as an idle connection ran out", async () => {
  const customer = await service.customer();
  const request = { urls: ["mailto:post@post.test"] };
  await customer.check(request);
  await sleep(3500);
  const init = { method: "POST", headers: { authorization: `Bearer ${customer.key}` }, body: JSON.stringify(request) };
  const startCheck = `fetch("${service.url}/v1/checks", ${JSON.stringify(init)}); setTimeout(() => {}, 3500)`;
  execFileSync(process.execPath, ["--eval", startCheck]);
  await sleep(500);
  expect((await customer.ended(await customer.start(request), 30)).state).toBe("done");
});
