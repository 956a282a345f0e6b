import { describe, expect, test } from "vitest";
import { byScheme } from "../support/repairs.ts";
import { sharedService } from "../support/shared-service.ts";
import { prove } from "../support/sites.ts";
import { file, html, linksTo, redirect } from "../support/web.ts";

const service = await sharedService();
const { web } = service;
const ada = await service.customer();
const NOT_FOUND = html("<h1>Page not found</h1>", "404 Not Found");

describe.concurrent("with no options", () => {
  test("a page gets one GET and is read, and a dead one no second request", async () => {
    const site = web.site({ "/a": html(), "/soft": NOT_FOUND });
    const { reasons } = await ada.check({ urls: ["/a", "/soft", "/dead"].map(site.url) });
    expect(Object.values(reasons)).toEqual(["ok", "not-found", "error-page"]);
    expect(site.requests()).toEqual(["GET /a", "GET /soft", "GET /dead"]);
  });

  test("images, scripts and downloads get HEAD, and are read only if they answer with a page", async () => {
    const site = web.site({ "/gone.pdf": NOT_FOUND, "/blob/main/a.png": html(), "*": file("image/png") });
    const links = ["/a.zip", "/gone.pdf", "/blob/main/a.png"].map((path) => `<a href="${site.url(path)}">file</a>`);
    const page = web.site({ "/": html(`<img src="${site.url("/avatar")}">${links.join("")}`) });
    const { reasons } = await ada.check({ page: page.url() });
    expect(Object.values(reasons)).toEqual(["ok", "ok", "ok", "error-page"]);
    expect(site.requests().sort()).toEqual([
      "GET /blob/main/a.png",
      "GET /gone.pdf",
      "HEAD /a.zip",
      "HEAD /avatar",
      "HEAD /gone.pdf",
    ]);
  });
});

describe.concurrent("the checked page", () => {
  const onlyHttp = () => web.site({ "/": byScheme(linksTo("mailto:a@a.test"), { fault: "drop" }) });

  test("is tried over http when it was typed with no scheme, and the check says where it was read", async () => {
    const site = onlyHttp();
    expect(await ada.check({ page: site.host })).toMatchObject({
      state: "done",
      finalUrl: site.url(),
      counts: { total: 1 },
    });
  });

  test("is not tried over http when https was asked for", async () => {
    const site = onlyHttp();
    expect((await ada.check({ page: `https://${site.host}/` })).state).toBe("failed");
    expect(site.visits().filter(({ url }) => url.startsWith("http:"))).toEqual([]);
  });

  test("suggests www where only that exists, and asks nothing of it", async () => {
    const www = web.site(undefined, { host: "www.only-www.test" });
    expect((await ada.check({ page: "only-www.test" })).error).toContain("Did you mean www.only-www.test?");
    expect((await ada.check({ page: "nowhere.test" })).error).not.toContain("Did you mean");
    expect(www.visits()).toEqual([]);
  });
});

test("a password is never stored, shown or logged, wherever the address stood", async () => {
  const linked = web.site();
  const secret = (site, path) => `http://bob:HUNTER2@${site.host}${path}`;
  const site = web.site({
    "/": html(`<a href="${secret(linked, "/a")}">${secret(linked, "/a")}</a> <a href="/hop">b</a>
      <a href="ftp://bob:HUNTER2@files.test/">c</a> <a href="http://bob:HUNTER2@bad host/">d</a>`),
    "/hop": redirect(secret(linked, "/b")),
  });
  await prove(ada, site);
  const requests = [
    { page: secret(site, "/") },
    { site: secret(site, "/") },
    { urls: [`bob:HUNTER2@${linked.host}/c`] },
  ];
  const checks = await Promise.all(requests.map((request) => ada.check(request)));
  expect(checks[0].reasons[`http://bob@${linked.host}/a`]).toBe("ok");
  expect(checks[2].reasons).toEqual({ [`https://bob@${linked.host}/c`]: "ok" });

  const kept = await service.everythingKept();
  expect([kept.includes("bob@"), (JSON.stringify([checks, web.log]) + kept).includes("HUNTER2")]).toEqual([
    true,
    false,
  ]);
});

test("cron takes the passwords out of what an earlier release stored", async () => {
  const url = "http://bob:OLDWORD@old.test/";
  const { id } = await ada.check({ urls: ["mailto:a@a.test"] });
  await service.sql("UPDATE checks SET target = ?1, final_url = ?1 WHERE id = ?2", url, id);
  await service.sql(
    "INSERT INTO notices (key, account_id, type, data, created_at) VALUES ('old', ?, 'link.dead', json_object('url', ?), 9e12)",
    ada.id,
    url,
  );
  expect((await ada.must("GET", `/v1/checks/${id}`)).target).toBe("http://bob@old.test/");
  for (let minute = 0; minute < 6; minute++) await service.cron();
  const left = await service.sql(
    "SELECT target, final_url, data ->> 'url' AS notice FROM checks, notices WHERE checks.id = ? AND key = 'old'",
    id,
  );
  expect(Object.values(left[0])).toEqual(Array(3).fill("http://bob@old.test/"));
});
