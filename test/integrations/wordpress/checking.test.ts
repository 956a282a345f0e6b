import { test } from "vitest";
import { DAY_MS, PROOF, SECOND_MS } from "../../../src/rules/limits.ts";
import { sleep } from "../../support/service.ts";
import { file, html, status } from "../../support/web.ts";
import { anchor, checked, createBlog, notices, press, rowOf, setStage } from "./blog.ts";

const stage = setStage();
const DAY_SECONDS = 24 * 60 * 60;

test.concurrent("the plugin installs from its zip, connects, proves the host, shows a broken link and fixes it", async ({
  expect,
}) => {
  const { web } = stage.service;
  const other = web.site({ "/alive": html(), "/walled": status(403) });
  const [dead, footer] = [other.url("/dead?a=1&b=2"), other.url("/footer")];
  const capture = ["key", "20190328120000", dead, "text/html", "200", "DIGEST", "1000"];
  const columns = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length"];
  const archiveIsUp = Promise.withResolvers<void>();
  const lookUp = async ({ url }) => {
    await archiveIsUp.promise;
    if (!url.includes("/cdx/")) return html();
    return file(
      "application/json",
      JSON.stringify(new URL(url).searchParams.get("url") === dead ? [columns, capture] : []),
    );
  };
  web.site({ "*": lookUp }, { host: "web.archive.org" });
  const blog = await createBlog(stage, { bare: true, scripts: true });
  const { page } = blog;
  const links = [dead.replace("&", "&amp;"), ...["/alive", "/walled"].map((path) => other.url(path))];
  const before = `<!-- wp:paragraph -->\n<p>${links.map(anchor).join(" ")}</p>\n<!-- /wp:paragraph -->`;
  const id = await blog.save({ post_content: before });
  await blog.php("update_option('test_footer', $in); update_option('test_archive', true);", anchor(footer));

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

  // The open list fills by itself, with no WP-Cron, and does not wait for the archive.
  await blog.listed();
  expect(await page.locator(".wrap").innerText()).not.toContain("No broken links");
  await rowOf(page, dead).waitFor({ timeout: 200_000 });
  expect(await page.getByRole("button", { name: "Use the archive copy" }).count()).toBe(0);
  archiveIsUp.resolve();
  await page.goto("about:blank");
  await blog.settle();
  const listed = await blog.listed();
  expect(listed).toEqual([`Tides: ${dead}`, `elsewhere: ${footer}`]);
  expect(await rowOf(page, dead).innerText()).toContain("The site says that there is no such page.");
  expect(await rowOf(page, footer).getByRole("button").allInnerTexts()).toEqual(["Check again", "Dismiss"]);
  expect(await page.locator(".wrap").innerText()).toContain("1 link could not be verified");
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
  expect(other.visits()).toEqual([]);
  await blog.settle();
  expect(await blog.listed()).toEqual([`About: ${other.url("/about")}`, `Book: ${other.url("/book")}`]);
  expect(new Set(other.visits().map((visit) => visit.path))).toEqual(new Set(["/about", "/book"]));

  await blog.php("wp_publish_post($in);", draft);
  await blog.php("wp_delete_post($in, true);", book);
  await blog.save({ ID: about, post_password: "secret" });
  await blog.settle();
  expect(await blog.listed()).toEqual([`Draft: ${other.url("/draft")}`]);
});

test.concurrent("a crawl that is cut short, or misses an unlinked page, takes no row away", async ({ expect }) => {
  const other = stage.service.web.site({});
  const [inPost, inPage, footer] = ["/post", "/page", "/footer"].map((path) => other.url(path));
  const blog = await createBlog(stage);
  const id = await blog.save({ post_content: anchor(inPost) });
  await blog.save({ post_type: "page", post_title: "Unlinked", post_content: anchor(inPage) });
  await blog.php("update_option('test_footer', $in);", anchor(footer));
  blog.site.routes["/robots.txt"] = file("text/plain", "");
  const rows = [`Tides: ${inPost}`, `Unlinked: ${inPage}`, `elsewhere: ${footer}`];
  expect(await checked(blog)).toEqual(rows);

  await blog.php("update_option('test_terms', ['maxPages' => 1]);");
  await press(blog.page, "Check the site now");
  await blog.settle();
  expect(await blog.listed()).toEqual(rows);
  expect(await notices(blog.page)).toContain("cut short");

  // The crawl saw the link on the home page too, which shows the post.
  await blog.save({ ID: id, post_content: "No links." });
  other.routes["/page"] = html();
  await press(blog.page, "Check again", inPage);
  await blog.settle();
  expect(await blog.listed()).toEqual([`elsewhere: ${footer}`]);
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
  expect(await blog.page.locator(".wrap").innerText()).toContain("links are watched");
  expect(await blog.monitors()).toMatchObject([{ kind: "page", target: blog.url() }]);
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

  await press(blog.page, "Dismiss");

  delete blog.site.routes["/?rest_route=/doorknock/v1/proof"];
  await blog.cron(DAY_SECONDS);
  expect((await blog.customer.must("GET", "/v1/sites")).items).toMatchObject([{ state: "proven" }]);
  await blog.settle();
  expect(await blog.monitors()).toMatchObject([{ kind: "site", counts: { dismissed: 1 } }]);
  expect(await blog.listed(blog.page, "dismissed")).toEqual([`Tides: ${other.url("/dead")}`]);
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
  expect((await blog.monitors()).at(-1)).toMatchObject({ kind: "site", target: moved.url() });
});
