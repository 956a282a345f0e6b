// The list has every link that is still broken, where it stands, and no other.
import { readFileSync } from "node:fs";
import { test } from "vitest";
import { LIMITS } from "../../../src/rules/limits.ts";
import { html, redirect, status } from "../../support/web.ts";
import { anchor, checked, createBlog, notices, press, replace, rowOf, setStage } from "./blog.ts";

const stage = setStage();
const DEAD = "http://dead.test/a";
/** In a subdirectory a site has no crawl, which is quicker. */
const newBlog = () => createBlog(stage, { path: "/blog" });

test.concurrent("an edit keeps the rows behind a page break, and those whose site now answers 503", async ({
  expect,
}) => {
  const other = stage.service.web.site({});
  const blog = await newBlog();
  const content = `${anchor(other.url("/one"))}<!--nextpage-->${anchor(DEAD)}`;
  const id = await blog.save({ post_content: content });
  const rows = [`Tides: ${DEAD}`, `Tides: ${other.url("/one")}`].sort();
  expect(await checked(blog)).toEqual(rows);

  other.routes["/one"] = status(503);
  await blog.save({ ID: id, post_content: `New words. ${content}` });
  await press(blog.page, "Check again", other.url("/one"));
  await blog.settle();
  expect(other.visits().filter(({ path }) => path === "/one").length).toBeGreaterThan(1);
  expect(await blog.listed()).toEqual(rows);
});

test.concurrent("a link in 120 posts is listed for all, and fixed in one or in all at once", async ({ expect }) => {
  const blog = await newBlog();
  await blog.php(
    "foreach (range(1, 120) as $n) wp_insert_post(['post_status' => 'publish', 'post_title' => \"Post $n\", 'post_content' => $in]);",
    anchor(DEAD),
  );
  const holders = () =>
    blog.php(
      "return +$wpdb->get_var(\"SELECT COUNT(*) FROM wp_posts WHERE post_type = 'post' AND post_content LIKE '%dead.test%'\");",
    );
  expect(await checked(blog)).toHaveLength(120);
  await blog.page.getByLabel("Where to fix it").selectOption({ label: "Only in “Post 7”" });
  await press(blog.page, "Unlink");
  expect(await holders()).toBe(119);
  await replace(blog.page, DEAD, "/blog/");
  expect(await notices(blog.page)).toBe("In 119 places, the link now leads to /blog/.");
  expect(await holders()).toBe(0);
  await blog.settle();
  expect(await blog.listed()).toEqual([]);
});

test.concurrent("a post that could not be checked is named until a retry succeeds", async ({ expect }) => {
  const blog = await newBlog();
  await checked(blog);
  expect(await blog.page.locator(".wrap").innerText()).toContain("No broken links were found.");
  await blog.save({ post_title: "Fragile", post_content: "[stored]", post_date: "2001-01-01 00:00:00" });
  await blog.settle();
  await blog.save({ post_content: "No links." });
  await blog.settle();
  await blog.listed();
  expect(await notices(blog.page)).toMatch(/“Fragile” could not be checked.*Nothing is stored/);
  expect(await blog.page.locator(".wrap").innerText()).not.toContain("No broken links were found.");

  await blog.php("update_option('test_stored', $in);", anchor(DEAD));
  await blog.cron(60 * 60);
  await blog.settle();
  expect(await blog.listed()).toEqual([`Fragile: ${DEAD}`]);
  expect(await notices(blog.page)).toBe("");
});

test.concurrent("a post that the service refuses is named, and holds up no other", async ({ expect }) => {
  const blog = await newBlog();
  await checked(blog);
  const links = Array.from({ length: LIMITS.links + 1 }, (_, index) => `<a href=/${index}></a>`);
  await blog.php("update_option('test_stored', $in);", links.join(""));
  await blog.save({ post_title: "Index", post_content: "[stored]" });
  await blog.save({ post_content: anchor(DEAD) });
  await blog.settle();
  expect(await blog.listed()).toEqual([`Tides: ${DEAD}`]);
  expect(await notices(blog.page)).toMatch(/“Index” could not be checked.*at most/);
});

test.concurrent("a new slug just after publishing misfiles nothing", async ({ expect }) => {
  const blog = await newBlog();
  await blog.connect();
  expect(await blog.listed()).toEqual([]);
  expect(await blog.page.locator(".wrap").innerText()).toContain("The check is still under way");
  await blog.settle();
  const id = await blog.save({ post_name: "first", post_content: anchor(DEAD) });
  await blog.cron();
  await blog.save({ ID: id, post_name: "second" });
  await blog.save({ post_name: "first", post_title: "Other", post_content: "No links." });
  await blog.settle();
  expect(await blog.listed()).toEqual([`Tides: ${DEAD}`]);
});

test.concurrent("links in shortcodes, patterns, comments and menus are filed there, and fixed there", async ({
  expect,
}) => {
  const blog = await newBlog();
  const { page } = blog;
  const names = ["button", "pattern", "comment", "website", "menu", "navigation", "stored"];
  const urls = Object.fromEntries(names.map((name) => [name, `http://${name}.dead.test/`]));
  await blog.php("update_option('test_stored', $in);", anchor(urls.stored));
  const pattern = await blog.save({ post_type: "wp_block", post_title: "Ferry", post_content: anchor(urls.pattern) });
  const shows = `<!-- wp:block {"ref":${pattern}} /-->`;
  const id = await blog.save({ post_content: `[button url="${urls.button}"] [stored] ${shows}` });
  await blog.save({ post_title: "Second", post_content: shows });
  const item = `<!-- wp:navigation-link {"label":"Port","url":"${urls.navigation}"} /-->`;
  await blog.save({ post_type: "wp_navigation", post_title: "Side", post_content: item });
  await blog.php(
    `$comment = ['comment_post_ID' => $in['id'], 'comment_author' => 'Ada', 'comment_author_url' => $in['website']];
     wp_insert_comment($comment + ['comment_content' => "See {$in['comment']} too."]);
     wp_insert_comment($comment + ['comment_content' => 'http://spam.dead.test/', 'comment_approved' => 0]);
     wp_update_nav_menu_item(wp_create_nav_menu('Main'), 0, ['menu-item-title' => 'Port', 'menu-item-url' => $in['menu'], 'menu-item-status' => 'publish']);`,
    { ...urls, id },
  );
  const rows = [
    `Comment on Tides: ${urls.comment}`,
    `Comment on Tides: ${urls.website}`,
    `Menu: Main: ${urls.menu}`,
    `Menu: Side: ${urls.navigation}`,
    `Second: ${urls.pattern}`,
    `Tides: ${urls.button}`,
    `Tides: ${urls.pattern}`,
    `Tides: ${urls.stored}`,
  ];
  expect(await checked(blog)).toEqual(rows);
  expect(await rowOf(page, urls.pattern).innerText()).toContain("Pattern: Ferry");
  expect(await rowOf(page, urls.stored).innerText()).toContain("Made by a shortcode");
  expect(await rowOf(page, urls.menu).getByRole("button", { name: "Unlink" }).count()).toBe(0);

  for (const name of names.slice(0, -1)) {
    await replace(page, urls[name], "/blog/");
    expect(await notices(page)).toMatch(/^In \d places?, the link now leads to \/blog\/\.$/);
  }
  expect(await blog.content(pattern)).toBe(anchor("/blog/"));
  await blog.settle();
  expect(await blog.listed()).toEqual([`Tides: ${urls.stored}`]);

  await blog.save({ ID: id, post_content: shows });
  await blog.save({ ID: pattern, post_content: anchor(DEAD) });
  await blog.php("wp_insert_comment(['comment_post_ID' => $in[0], 'comment_content' => $in[1]]);", [id, anchor(DEAD)]);
  await blog.settle();
  expect(await blog.listed()).toEqual([`Comment on Tides: ${DEAD}`, `Second: ${DEAD}`, `Tides: ${DEAD}`]);
  await blog.save({ ID: id, post_status: "private" });
  await blog.settle();
  expect(await blog.listed()).toEqual([`Second: ${DEAD}`]);
});

test.concurrent("a moved link has its new address, and a dismissed one stays away until it is brought back", async ({
  expect,
}) => {
  const other = stage.service.web.site({ "/old": redirect("/new"), "/new": html() });
  const blog = await newBlog();
  const id = await blog.save({ post_content: anchor(other.url("/old")) + anchor(DEAD) });
  await checked(blog);
  await press(blog.page, "Dismiss", DEAD);
  expect(await blog.listed(blog.page, "moved")).toEqual([`Tides: ${other.url("/old")}`]);
  await press(blog.page, "Use the new address");
  expect(await blog.content(id)).toBe(anchor(other.url("/new")) + anchor(DEAD));
  await blog.settle();
  expect(await blog.listed()).toEqual([]);
  expect(await blog.listed(blog.page, "moved")).toEqual([]);
  expect(await blog.listed(blog.page, "dismissed")).toEqual([`Tides: ${DEAD}`]);
  await press(blog.page, "Bring back");
  expect(await blog.listed()).toEqual([`Tides: ${DEAD}`]);
});

test.concurrent("the update from 0.1.0 keeps the connection and the list", async ({ expect }) => {
  const blog = await newBlog();
  // What that release stored for this post, and for a link in the footer.
  const stored = JSON.parse(readFileSync(new URL("release-0.1.0.json", import.meta.url), "utf8"));
  await blog.save({ import_id: 100, post_content: anchor(DEAD) + anchor("http://dead.test/b") });
  await blog.php(
    `update_option('test_footer', $in['footer']);
     $wpdb->query($in['table']);
     foreach ($in['rows'] as $row) $wpdb->insert('wp_doorknock_links', $row);
     update_option('doorknock_connection', $in['connection'], false);
     $owner = wp_hash(wp_json_encode([$in['connection'], get_option('home')]));
     update_option('doorknock_state', compact('owner') + $in['state'], false);`,
    {
      ...stored,
      footer: anchor("http://dead.test/footer"),
      connection: { address: stage.service.url, key: blog.customer.key },
    },
  );
  const rows = [`Tides: ${DEAD}`, "Tides: http://dead.test/b", "elsewhere: http://dead.test/footer"];
  expect(await blog.listed()).toEqual(rows);
  await press(blog.page, "Unlink", DEAD);
  await blog.cron();
  expect(await blog.listed()).toEqual(rows.slice(1));
  await blog.settle();
  expect(await blog.listed()).toEqual(rows.slice(1));
  expect(await notices(blog.page)).toBe("");
  expect(await blog.monitors()).toMatchObject([{ summary: { toFix: 2 } }]);
});
