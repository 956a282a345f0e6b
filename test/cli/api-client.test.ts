import { expect, onTestFinished, test } from "vitest";
import { ApiClient } from "../../src/cli/api-client.ts";
import { file, html, inTurn, type Routes, redirect, status, Web } from "../support/web.ts";

const json = (value: object) => file("application/json", JSON.stringify(value));

async function serving(routes: Routes) {
  const web = await Web.start();
  onTestFinished(() => web.stop());
  return { site: web.site(routes, { host: "127.0.0.1" }), client: new ApiClient(`http://${web.address}/`, "dk_key") };
}

test("a start is repeated under one idempotency key", async () => {
  const { site, client } = await serving({ "/v1/checks": inTurn({ fault: "drop" }, status(503), json({ id: "c" })) });
  expect(await client.startCheck({ page: "a.test" })).toBe("c");
  const keys = site.visits().map(({ headers }) => headers["idempotency-key"]);
  expect(keys).toEqual(Array(3).fill(keys[0] ?? "missing"));
});

test("any other POST is sent once", async () => {
  const { site, client } = await serving({ "*": { fault: "drop" } });
  await expect(client.request("POST", "/v1/keys", {})).rejects.toThrow(`No answer from ${client.url}`);
  expect(site.requests()).toEqual(["POST /v1/keys"]);
});

test("what is not the API is called so, and the key follows no redirect", async () => {
  const { site, client } = await serving({ "/page": html(), "/moved": redirect("/page") });
  await expect(client.request("GET", "/moved")).rejects.toThrow("a redirect to /page");
  await expect(client.request("GET", "/page")).rejects.toThrow("not as Doorknock's API does");
  expect(site.requests()).toEqual(["GET /moved", "GET /page"]);
});
