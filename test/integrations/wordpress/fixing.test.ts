import type { Page } from "playwright-core";
import { test } from "vitest";
import { until } from "../../support/client.ts";
import { anchor, type Blog, checked, createBlog, notices, press, replace, setStage } from "./blog.ts";

const stage = setStage();
const DEAD = "http://dead.test/a";
const paragraph = (url: string) => `<!-- wp:paragraph -->\n<p>${anchor(url)}</p>\n<!-- /wp:paragraph -->`;

async function withDeadLink(options = {}) {
  const blog = await createBlog(stage, { path: "/blog", ...options });
  const id = await blog.save({ post_content: paragraph(DEAD) });
  await checked(blog);
  return { blog, id, page: blog.page };
}

async function openEditor(blog: Blog, id: number): Promise<Page> {
  const editor = await blog.page.context().newPage();
  editor.setDefaultTimeout(200_000);
  await editor.goto(blog.url(`/wp-admin/post.php?post=${id}&action=edit`));
  await editor
    .getByRole("dialog")
    .getByRole("button", { name: /^Close/ })
    .click();
  return editor;
}

test.concurrent("a double click makes one fix and says so, and the fix is undone without revisions", async ({
  expect,
}) => {
  const { blog, id, page } = await withDeadLink();
  await page.getByLabel("Another address").fill("/blog/");
  const form = await page
    .locator("form:has([name=new])")
    .evaluate((form: any) => ({ ...Object.fromEntries(new FormData(form) as any), do: "replace" }));
  const click = () => page.request.post(blog.url("/wp-admin/admin-post.php"), { form, maxRedirects: 0 });
  await Promise.all([click(), click()]);
  await press(page, "Replace");
  expect(await notices(page)).toBe("In 1 place, the link now leads to /blog/.");
  expect(await blog.listed(page, "fixes")).toEqual([`Tides: ${DEAD}`]);

  await blog.save({ ID: id, post_content: `New words. ${paragraph("/blog/")}` });
  await blog.php("foreach (wp_get_post_revisions($in) as $revision) wp_delete_post_revision($revision);", id);
  await press(page, "Undo");
  expect(await notices(page)).toBe("The fix was undone.");
  expect(await blog.content(id)).toBe(`New words. ${paragraph(DEAD)}`);

  await blog.settle();
  await blog.listed();
  await press(page, "Unlink");
  expect(await blog.content(id)).toContain("<p>tide tables</p>");
  await press(page, "Undo");
  expect(await blog.content(id)).toBe(`New words. ${paragraph(DEAD)}`);
});

test.concurrent("a file name, the same address, another dead one and an expired login change nothing", async ({
  expect,
}) => {
  const { blog, id, page } = await withDeadLink();
  const refusals = {
    "tides.pdf": "tides.pdf looks like a file name",
    " HTTP://Dead.test/a ": "That is the address that the link has now",
    "/blog/missing/": `${blog.url("/missing/")} is broken too`,
  };
  for (const [typed, notice] of Object.entries(refusals)) {
    await replace(page, DEAD, typed);
    expect(await notices(page)).toContain(notice);
  }

  await blog.php("WP_Session_Tokens::get_instance(1)->destroy_all();");
  await replace(page, DEAD, "/blog/");
  await page.locator("#user_login").fill("owner");
  await page.locator("#user_pass").fill("password-for-tests");
  await press(page, "Log In");
  expect(await notices(page)).toBe("Your login had expired, so nothing was changed. Try again.");
  expect(await blog.content(id)).toBe(paragraph(DEAD));
});

test.concurrent("an editor that was open during a fix saves its words and keeps the fix", async ({ expect }) => {
  const { blog, id, page } = await withDeadLink({ scripts: true });
  const editor = await openEditor(blog, id);
  await editor.evaluate(
    "wp.data.dispatch('core/block-editor').insertBlocks(wp.blocks.createBlock('core/paragraph', { content: 'New words.' }))",
  );
  await replace(page, DEAD, "/blog/");
  await editor.getByRole("button", { name: /^(Save|Update)$/ }).click();
  await until(async () => (await blog.content(id)).includes("New words."));
  expect(await blog.content(id)).toContain(paragraph("/blog/"));
});

test.concurrent("so do the classic editor, the comment editor and the Menus screen", async ({ expect }) => {
  const blog = await createBlog(stage, { path: "/blog" });
  const id = await blog.save({ post_type: "book", post_content: anchor(DEAD) });
  const [comment, item] = await blog.php(
    `$item = ['menu-item-title' => 'Port', 'menu-item-url' => $in[1], 'menu-item-status' => 'publish'];
     $comment = ['comment_post_ID' => $in[0], 'comment_content' => 'Aye.', 'comment_author_url' => $in[1]];
     return [wp_insert_comment($comment), wp_update_nav_menu_item(wp_create_nav_menu('Main'), 0, $item)];`,
    [id, DEAD],
  );
  await checked(blog);
  const screens = [
    [`post.php?post=${id}&action=edit`, "#publish"],
    [`comment.php?action=editcomment&c=${comment}`, "#save"],
    ["nav-menus.php", "#save_menu_footer"],
  ];
  const saves = [];
  for (const [path, button] of screens) {
    const editor = await blog.page.context().newPage();
    await editor.goto(blog.url(`/wp-admin/${path}`));
    saves.push(() => Promise.all([editor.waitForEvent("load"), editor.locator(button).click()]));
  }
  await replace(blog.page, DEAD, "/blog/");
  for (const save of saves) await save();
  const fields = [`content-${id}`, `website-${comment}`, `menu-${item}`];
  const texts = await blog.php("return array_map('Doorknock\\read_field', $in);", fields);
  expect(texts).toEqual([anchor("/blog/"), "/blog/", "/blog/"]);
});

test.concurrent("the editor warns of a broken link before publishing, and again after it", async ({ expect }) => {
  const blog = await createBlog(stage, { path: "/blog", scripts: true });
  await blog.connect();
  const id = await blog.save({ post_status: "draft", post_content: paragraph(DEAD) + paragraph("#top") });
  const editor = await openEditor(blog, id);
  await editor.getByRole("button", { name: "Publish", exact: true }).click();
  const panel = editor.locator(".editor-post-publish-panel");
  await panel.getByText("1 link is broken.").waitFor();
  expect(await panel.innerText()).toContain(DEAD);
  await panel.getByRole("button", { name: "Publish", exact: true }).click();
  await editor.locator(".components-notice").getByText(`1 link is broken. ${DEAD}`).waitFor();
});
