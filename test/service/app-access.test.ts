// Every route of the app, as the Worker itself lists them. A new one is shut to all of these until it is named here.
import { expect, test } from "vitest";
import { Client, until } from "../support/client.ts";
import { addWebhook } from "../support/endpoint.ts";
import { watch } from "../support/monitors.ts";
import { OPEN_SIGN_UP, Person } from "../support/person.ts";
import { sharedService } from "../support/shared-service.ts";
import { linksTo } from "../support/web.ts";

const service = await sharedService(OPEN_SIGN_UP);

const SITE = "/app/sites/:id";
const FOR_GUESTS = ["/app", ...["", "/link", "/pages", "/history", "/report", "/links.csv"].map((page) => SITE + page)];
/** These act on the person alone, whatever ids they are given. */
const PERSONAL = /^\/app\/(account|teams)\b/;
const FOR_OWNERS = /^\/app\/team\/./;

test("no route serves a stranger, another team, another site's page, or a guest or member beyond their role", async () => {
  const [owner, rival] = await Promise.all([Person.signedIn(service), Person.signedIn(service)]);
  const api = new Client(service.url, await owner.makeKey("confidential"));
  const url = service.web.site({}).url("/confidential");
  const [open, hidden] = await Promise.all(
    ["shown", "confidential"].map((name) => watch(api, { name, page: service.web.site({ "/": linksTo(url) }).url() })),
  );
  const [hook, check, team] = await Promise.all([
    addWebhook(service.web, api),
    api.check({ urls: [url] }),
    owner.teamId(),
  ]);
  const [member, guest] = [await owner.bringIn("member"), await owner.bringIn("guest", [open.id])];
  const recipient = await api.must("POST", `${open.path}/recipients`, { email: "confidential@people.test" });
  await owner.post("/app/team/invitations", { email: "confidential@people.test", role: "member" });
  await until(async () => (await open.idle()).counts.total === 1 && (await hidden.idle()).counts.total === 1);

  const idOf = async (sql: string) => (await service.sql(sql))[0].id;
  const ids = {
    sites: open.id,
    checks: check.id,
    webhooks: hook.id,
    recipients: recipient.id,
    teams: team,
    keys: await idOf("SELECT id FROM api_keys"),
    invitations: await idOf("SELECT id FROM team_invitations"),
    members: await idOf(`SELECT id FROM users WHERE email = '${member.email}'`),
    sessions: await idOf(
      `SELECT sessions.id FROM sessions JOIN users ON users.id = user_id WHERE email = '${owner.email}'`,
    ),
  };
  const listed = (await service.routes()).filter(({ method, path }) => /^\/app\b/.test(path) && method !== "ALL");
  const routes: { method: string; path: string }[] = [
    ...new Map(listed.map((one) => [one.method + one.path, one])).values(),
  ] as any;
  expect(routes.length).toBeGreaterThan(60);

  /** Enough to make any form succeed. */
  const fields = {
    team,
    url,
    name: "x",
    confirmation: "My team",
    email: "x@people.test",
    role: "owner",
    schedule: "monthly",
    exclude: "",
    patterns: "x",
    address: "x.test",
    list: url,
  };
  async function served(person: Person, { only = /./, site = open.id, headers = {} } = {}) {
    const found: string[] = [];
    for (const { method, path } of routes.filter((route) => only.test(route.path))) {
      // Whoever does these is no longer the same visitor afterwards.
      if ((person === guest && /sign-out|leave/.test(path)) || (person === rival && /sign-out/.test(path))) continue;
      const filled = path.replace(/(\w+)\/:\w+/g, (_, kind) => `${kind}/${{ ...ids, sites: site }[kind]}`);
      const reply = await person.send(
        `${filled}?${new URLSearchParams({ url })}`,
        method === "POST" ? fields : undefined,
        headers,
      );
      const body = await reply.text();
      expect(reply.status, path).toBeLessThan(500);
      if (person === rival || person.cookies.size === 0) expect(body, path).not.toContain("confidential");
      if (person === guest)
        expect(body.replaceAll(/(\/|%2F)confidential/g, ""), path).not.toMatch(/confidential|rep_|prf_/);
      const isShut = [403, 404].includes(reply.status) || reply.headers.get("location")?.startsWith("/signin");
      if (!isShut) found.push(`${method} ${path}`);
    }
    return found;
  }
  const ofTeams = (found: string[]) => found.filter((route) => !PERSONAL.test(route.split(" ")[1]));
  const everything = async () => (await owner.send("/app/team/export.json")).text();
  const before = await everything();

  expect(await served(new Person(service))).toEqual([]);
  // Without an id in it, a page is the rival's own.
  expect(ofTeams(await served(rival)).filter((route) => /^POST|:/.test(route))).toEqual([]);
  expect(ofTeams(await served(guest))).toEqual(FOR_GUESTS.map((path) => `GET ${path}`));
  expect(await served(guest, { only: /sites\/:id/, site: hidden.id })).toEqual([]);
  expect(await served(member, { only: FOR_OWNERS })).toEqual([]);
  expect(await everything()).toBe(before);

  for (const headers of [{ "sec-fetch-site": "same-site" }, { origin: "https://elsewhere.test" }]) {
    const gets = routes.filter(({ method }) => method === "GET").map(({ path }) => `GET ${path}`);
    expect(await served(owner, { headers })).toEqual(gets);
    expect((await owner.send("/signin", { email: owner.email }, headers)).status).toBe(403);
  }
});
