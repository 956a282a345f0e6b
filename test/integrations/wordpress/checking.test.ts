import { test } from "vitest";
import { DAY_MS, PROOF, SECOND_MS } from "../../../src/rules/limits.ts";
import { until } from "../../support/client.ts";
import { sleep } from "../../support/service.ts";
import { file, html, status } from "../../support/web.ts";
import { createBlog, notices, press, rowOf, setStage } from "./blog.ts";

const stage = setStage();
const DAY_SECONDS = 24 * 60 * 60;
const anchor = (url: string) => `<a href="${url}">tide tables</a>`;

test("the plugin installs from its zip, connects, proves the host, shows a broken link and fixes it", async ({
  expect,
}) => {
  const { web } = stage.service;
  const other = web.site({ "/alive": html(), "/walled": status(403), "/busy": status(503) });
  const [dead, footer] = [other.url("/dead?a=1&b=2"), other.url("/footer")];
  const capture = ["key", "20190328120000", dead, "text/html", "200", "DIGEST", "1000"];
  const columns = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length"];
  web.site(
    {
      "*": ({ url }) =>
        file(
          "application/json",
          JSON.stringify(new URL(url).searchParams.get("url") === dead ? [columns, capture] : []),
        ),
    },
    { host: "web.archive.org" },
  );
  const blog = await createBlog(stage, { bare: true, scripts: true });
  const { page } = blog;
  const links = [dead.replace("&", "&amp;"), ...["/alive", "/walled", "/busy"].map((path) => other.url(path))];
  const before = `<!-- wp:paragraph -->\n<p>${links.map(anchor).join(" ")}</p>\n<!-- /wp:paragraph -->`;
  const id = await blog.save({ post_content: before });
  await blog.php("update_option('test_footer', $in);", anchor(footer));

  await page.goto(blog.url("/wp-admin/plugin-install.php?tab=upload"));
  await page.locator("#pluginzip").setInputFiles(stage.servers.zip);
  await press(page, "Install Now");
  await page.getByRole("link", { name: "Activate Plugin" }).click();
  await page.getByRole("link", { name: "Open the settings" }).waitFor();
  await blog.connect();
  expect(await notices(page)).toBe("Connected.");
  expect(await page.locator(".wrap").innerText()).toContain(`${blog.site.host} is proven`);
  expect(await page.content()).not.toContain(blog.customer.key);
  const { items: sites } = await blog.customer.must("GET", "/v1/sites");
  expect(sites).toMatchObject([{ host: blog.site.host, state: "proven", method: "wordpress" }]);

  await until(async () => (await blog.checks())[0].state === "done");
  await blog.listed();
  await press(page, "Fetch results");
  const listed = await blog.listed();
  expect(listed).toEqual([`Tides: ${dead}`, `elsewhere: ${footer}`]);
  expect(await rowOf(page, dead).innerText()).toContain("The site says that there is no such page.");
  expect(await rowOf(page, footer).getByRole("button").count()).toBe(0);
  expect(await page.locator(".wrap").innerText()).toContain("2 links could not be verified");
  expect(blog.site.requests().join()).not.toMatch(/wp-json|wp-login|feed/);

  await press(page, "Use the archive copy", dead);
  const after = before.replace(other.url("/dead"), `https://web.archive.org/web/20190328120000/${other.url("/dead")}`);
  expect(await blog.content(id)).toBe(after);
  const revisions = await blog.php("return array_column(wp_get_post_revisions($in), 'post_content');", id);
  expect(revisions).toEqual([after, before]);
  expect(await blog.listed()).toEqual([`elsewhere: ${footer}`]);
});

test.concurrent("a post is checked once it is public, and never while it is saved", async ({ expect }) => {
  const other = stage.service.web.site({});
  const blog = await createBlog(stage, { permalinks: "" });
  await blog.connect();
  await blog.settle();

  const post = (path: string, fields: object) => blog.save({ post_content: anchor(other.url(path)), ...fields });
  const draft = await post("/draft", { post_status: "draft", post_title: "Draft" });
  await post("/private", { post_status: "private" });
  await post("/secret", { post_password: "secret" });
  await post("/pointer", { meta_input: { links_to: "#" } });
  const withdrawn = await post("/withdrawn", {});
  await blog.save({ ID: withdrawn, post_status: "draft" });
  const book = await post("/book", { post_type: "book", post_title: "Book" });
  const about = await post("/about", { post_type: "page", post_title: "About" });
  expect(await blog.checks()).toHaveLength(1);
  await blog.settle();
  expect(await blog.listed()).toEqual([`About: ${other.url("/about")}`, `Book: ${other.url("/book")}`]);
  expect(await blog.checks()).toHaveLength(3);
  expect(new Set(other.visits().map((visit) => visit.path))).toEqual(new Set(["/about", "/book"]));

  await blog.php("wp_publish_post($in);", draft);
  await blog.php("wp_delete_post($in, true);", book);
  await blog.save({ ID: about, post_password: "secret" });
  await blog.settle();
  expect(await blog.listed()).toEqual([`Draft: ${other.url("/draft")}`]);
});

test.concurrent("the weekly check drops links that work again, and those removed while it ran", async ({ expect }) => {
  const other = stage.service.web.site({});
  const blog = await createBlog(stage);
  await blog.save({ post_title: "Kept", post_content: anchor(other.url("/back")) + anchor("../missing") });
  const edited = await blog.save({ post_title: "Edited", post_content: anchor(other.url("/removed")) });
  await blog.connect();
  await until(async () => (await blog.checks())[0].state === "done");
  await blog.save({ ID: edited, post_content: "No links." });
  await blog.settle();
  expect(await blog.listed()).toEqual([`Kept: ${blog.url("/missing")}`, `Kept: ${other.url("/back")}`]);

  other.routes["/back"] = html();
  const crawls = async () => (await blog.checks()).filter((check: any) => check.kind === "site").length;
  await blog.cron(6 * DAY_SECONDS);
  expect(await crawls()).toBe(1);
  await blog.cron(DAY_SECONDS);
  expect(await crawls()).toBe(2);
  await blog.settle();
  expect(await blog.listed()).toEqual([`Kept: ${blog.url("/missing")}`]);
});

test.concurrent("a WordPress in a subdirectory claims nothing, says so, and has each post checked", async ({
  expect,
}) => {
  const other = stage.service.web.site({});
  const blog = await createBlog(stage, { path: "/blog" });
  await blog.save({ post_title: "First", post_content: anchor(other.url("/first")) });
  await blog.save({ post_content: anchor(other.url("/secret")), post_password: "secret" });
  await blog.save({ post_title: "Second", post_content: anchor(other.url("/first")) });
  await blog.connect();
  expect(await blog.page.locator(".wrap").innerText()).toContain("is in a subdirectory, so it cannot prove control");
  await blog.settle();
  expect(await blog.listed()).toEqual([`First: ${other.url("/first")}`, `Second: ${other.url("/first")}`]);
  expect(await blog.page.locator(".wrap").innerText()).toContain("The site was checked");
  expect((await blog.checks()).map((check: any) => check.target).sort()).toEqual(["/first/", "/second/"].map(blog.url));
  expect((await stage.servers.ask(blog.url("/?rest_route=/doorknock/v1/proof"))).status).toBe(404);
});

test.concurrent("a proof that fails is explained, posts are checked meanwhile, and it is tried again", async ({
  expect,
}) => {
  const other = stage.service.web.site({});
  const blog = await createBlog(stage);
  await blog.save({ post_content: anchor(other.url("/dead")) });
  blog.site.routes["/?rest_route=/doorknock/v1/proof"] = status(401);
  await blog.connect();
  expect(await blog.page.locator(".wrap").innerText()).toMatch(/could not be proven.*401/);
  await blog.settle();
  expect(await blog.listed()).toEqual([`Tides: ${other.url("/dead")}`]);

  delete blog.site.routes["/?rest_route=/doorknock/v1/proof"];
  await blog.cron(DAY_SECONDS);
  expect((await blog.customer.must("GET", "/v1/sites")).items).toMatchObject([{ state: "proven" }]);
  await blog.settle();
});

// Last and alone, since it moves the service's clock.
test("the host is proven again after a lapse, and after a move", async ({ expect }) => {
  const blog = await createBlog(stage);
  const states = async () =>
    Object.fromEntries(
      (await blog.customer.must("GET", "/v1/sites")).items.map((site: any) => [site.host, site.state]),
    );
  await blog.connect();
  await blog.settle();
  // The skip would end the pause that the host is still owed.
  await sleep(SECOND_MS);
  await stage.service.skip(PROOF.lastsMs + DAY_MS);
  expect(await states()).toEqual({ [blog.site.host]: "lapsed" });
  await blog.cron(DAY_SECONDS);
  expect(await states()).toEqual({ [blog.site.host]: "proven" });

  const moved = await blog.moveTo("moved.test");
  await blog.cron(60 * 60);
  expect(await states()).toMatchObject({ [moved.host]: "proven" });
  expect((await blog.checks())[0]).toMatchObject({ kind: "site", target: moved.url() });
});
