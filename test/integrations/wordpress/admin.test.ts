import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "vitest";
import { html } from "../../support/web.ts";
import { type Blog, checked, createBlog, notices, press, replace, rowOf, setStage } from "./blog.ts";
import { freePort } from "./servers.ts";

const stage = setStage();
const DEAD = "http://dead.test/a";
const LINK = `<a href="${DEAD}">tide tables</a>`;

/** A connected site with one checked post. In a subdirectory it needs no crawl, which is quicker. */
async function withPost(post: object) {
  const blog = await createBlog(stage, { path: "/blog" });
  const id = await blog.save(post);
  await checked(blog);
  return { blog, id, page: blog.page };
}

async function logInAs(blog: Blog, role: string) {
  await blog.addUser(role);
  return blog.logIn(role);
}

test.concurrent("a fix changes only the link, also for a user whose own markup would be filtered", async () => {
  const markup = (url: string) =>
    `<!-- wp:harbour/card {"href":"${url}","alt":"a \\u0022b\\u0022"} -->\n<a href="${url}">C:\\tides\\new</a>\n<!-- /wp:harbour/card -->
     <a href="${DEAD}/longer">${DEAD}</a><iframe title="map"></iframe><a target="_blank" href="#">&#150;</a>`;
  const { blog, id } = await withPost({ post_content: markup(DEAD), meta_input: { _wp_page_template: "gone.php" } });
  // As an import leaves a post: untouched by the filters of a save.
  const raw = { post_content: markup(DEAD), post_title: "Tides", post_excerpt: "<iframe></iframe> \\ &" };
  await blog.php("$wpdb->update($wpdb->posts, $in[1], ['ID' => $in[0]]);", [id, raw]);
  await blog.php("get_role('editor')->remove_cap('unfiltered_html');");
  const page = await logInAs(blog, "editor");
  await blog.listed(page);

  await replace(page, DEAD, "javascript:alert(1)");
  expect(await notices(page)).toContain("Enter a web address");
  stage.service.web.site({ "*": html() }, { host: "new.test" });
  await replace(page, DEAD, " new.test/tide tables ");
  expect(await notices(page)).toContain("In 1 place, the link now leads to https://new.test/tide%20tables.");
  const fixed = { ...raw, post_content: markup("https://new.test/tide%20tables") };
  const facts = "return [get_post($in), get_page_template_slug($in), ...wp_get_post_revisions($in)];";
  expect(await blog.php(facts, id)).toMatchObject([fixed, "gone.php", { ...fixed, post_author: "2" }, raw]);

  await blog.settle();
  expect(await blog.listed()).toEqual([`Tides: ${DEAD}/longer`]);
});

test.concurrent("a fix keeps edits made since the check, and waits for whoever is editing", async () => {
  const other = '<a href="http://dead.test/b">b</a>';
  const { blog, id, page } = await withPost({ post_content: LINK + other });
  await blog.save({ ID: id, post_content: `New words. ${LINK}` });
  await replace(page, "http://dead.test/b", "/blog/");
  expect(await notices(page)).toContain("does not hold this link");

  const editor = await blog.addUser("editor");
  await blog.php("update_post_meta($in[0], '_edit_lock', time() . ':' . $in[1]);", [id, editor]);
  await replace(page, DEAD, "/blog/");
  expect(await notices(page)).toContain("editor is editing it");
  expect(await blog.content(id)).toBe(`New words. ${LINK}`);

  await blog.php("delete_post_meta($in, '_edit_lock');", id);
  await replace(page, DEAD, "/blog/");
  expect(await blog.content(id)).toBe('New words. <a href="/blog/">tide tables</a>');
});

test.concurrent("pages and actions need their capability and nonce, and show others' text as text", async () => {
  const content = `<a href="${DEAD}?&amp;amp;">&lt;img src=x&gt;</a>`;
  const { blog, id, page } = await withPost({ post_title: "Ebb & flow's", post_content: content });
  expect(await blog.listed()).toEqual([`Ebb & flow’s: ${DEAD}?&amp;`]);
  expect(await rowOf(page, `${DEAD}?&amp;`).innerText()).toContain("<img src=x>");

  const [author, editor] = [await logInAs(blog, "author"), await logInAs(blog, "editor")];
  expect((await author.goto(blog.url("/wp-admin/tools.php?page=doorknock-links")))?.status()).toBe(403);
  expect((await editor.goto(blog.url("/wp-admin/options-general.php?page=doorknock")))?.status()).toBe(403);

  await page.locator("input[name=_wpnonce]").evaluateAll((inputs) => inputs.map((input) => input.remove()));
  await replace(page, `${DEAD}?&amp;`, "/blog/");
  expect(await page.locator("body").innerText()).toContain("has expired");

  await blog.listed(editor);
  await blog.php("(new WP_User('editor'))->set_role('author');");
  await replace(editor, `${DEAD}?&amp;`, "/blog/");
  expect(await editor.locator("body").innerText()).toContain("not allowed");
  expect(await blog.content(id)).toBe(content);

  await blog.listed();
  await replace(page, `${DEAD}?&amp;`, "/blog/");
  expect(await blog.content(id)).toBe('<a href="/blog/">&lt;img src=x&gt;</a>');
});

test.concurrent("a connection is saved only if it works, and a later fault gives a notice and loses nothing", async () => {
  const blog = await createBlog(stage, { path: "/blog" });
  const { page, customer } = blog;
  const nobody = `http://127.0.0.1:${await freePort()}`;
  await using stranger = createServer((_, response) => response.end('{"id": 1, "items": []}'));
  await once(stranger.listen(0, "127.0.0.1"), "listening");
  const anyJson = `http://127.0.0.1:${(stranger.address() as AddressInfo).port}`;
  const refusals = [
    [anyJson, "dk_any", "did not answer as a Doorknock service does"],
    [nobody, "dk_any", `The service at ${nobody} could not be reached`],
    [stage.servers.proxy, "dk_any", "did not answer as a Doorknock service does"],
    ["ftp://files.test", "dk_any", "Enter the address of the service"],
    [stage.service.url, "dk_mistyped", "does not accept the API key"],
  ];
  for (const [address, key, notice] of refusals) {
    await blog.connect(address, key);
    expect(await notices(page)).toContain(notice);
  }
  expect(await page.getByLabel("Service address").inputValue()).toBe(stage.service.url);
  expect(await blog.php("return get_option('doorknock_connection');")).toBe(false);

  const key = await customer.must("POST", "/v1/keys", { name: "blog", site: blog.site.host });
  await blog.connect(` ${new URL(stage.service.url).host}/v1/ `, ` ${key.apiKey} `);
  expect(await notices(page)).toBe("Connected.");
  await blog.connect(anyJson, "dk_other");
  await blog.connect(
    stage.service.url,
    (await customer.must("POST", "/v1/keys", { name: "reader", readOnly: true })).apiKey,
  );
  expect(await notices(page)).toContain("Nothing was saved.");
  expect(await blog.php("return get_option('doorknock_connection');")).toEqual({
    address: stage.service.url,
    key: key.apiKey,
  });
  await blog.connect(nobody, "");
  expect(await notices(page)).toBe("Enter the API key for this service.");
  await blog.connect(stage.service.url, "");
  expect(await notices(page)).toBe("Connected.");

  await customer.must("DELETE", `/v1/keys/${key.id}`);
  await blog.save({ post_content: LINK });
  await blog.cron();
  await page.goto(blog.url("/wp-admin/plugins.php"));
  expect(await notices(page)).toMatch(/Doorknock cannot check links.*does not accept the API key/);
  await blog.connect();
  await blog.settle();
  expect(await blog.listed()).toEqual([`Tides: ${DEAD}`]);
  expect(await notices(page)).toBe("");
  expect(await blog.monitors()).toHaveLength(1);
});

test.concurrent("a long list is stored whole, shown in pages and searched", async () => {
  const urls = Array.from({ length: 60 }, (_, index) => `http://dead${index}.test/`);
  const { blog, page } = await withPost({ post_content: urls.map((url) => `<a href="${url}">x</a>`).join("") });
  expect(await blog.listed()).toHaveLength(50);
  await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name: "Next" }).click()]);
  expect(await page.locator(".doorknock tbody tr").count()).toBe(10);
  expect(await page.locator(".wrap").innerText()).toContain("Broken (60)");

  for (const [search, count] of [
    [" DEAD17. ", 1],
    ["tides", 50],
    ["100%", 0],
  ] as const) {
    await page.getByLabel("Search links").fill(search);
    await press(page, "Search");
    expect(await page.locator(".doorknock tbody tr").count()).toBe(count);
  }
});

test.concurrent("deactivating stops the schedule, and deleting leaves nothing behind", async () => {
  const { blog, page } = await withPost({ post_content: LINK });
  await blog.save({ post_content: "Waits for its check." });
  const traces = () =>
    blog.php(`return $wpdb->get_col("
      SELECT option_name FROM wp_options WHERE CONCAT(option_name, option_value) RLIKE 'doorknock[_.](?!php)'
      UNION SELECT meta_key FROM wp_postmeta WHERE meta_key LIKE '%doorknock%'
      UNION SELECT meta_key FROM wp_usermeta WHERE meta_key LIKE '%doorknock%'
      UNION SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name LIKE '%doorknock%'
    ");`);
  expect(await traces()).toEqual(expect.arrayContaining(["cron", "doorknock_state", "wp_doorknock_list"]));

  await page.goto(blog.url("/wp-admin/plugins.php"));
  await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name: "Deactivate Doorknock" }).click()]);
  expect(await traces()).not.toContain("cron");
  // The link's own address leads to a confirmation page, where a click on it would open a dialog.
  const href = await page.getByRole("link", { name: "Delete Doorknock" }).getAttribute("href");
  await page.goto(blog.url(`/wp-admin/${href}`));
  await press(page, "Yes, delete these files and data");
  expect(await traces()).toEqual([]);
});
