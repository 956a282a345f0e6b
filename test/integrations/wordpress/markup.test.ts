import { expect, test } from "vitest";
import { sharedInstall } from "./install.ts";

const { php } = await sharedInstall();

const BASE = "http://harbour.test/2020/tides/";
const OLD = "http://old.test/a?x=1&y=2";
const NEW = "https://new.test/b--c?p=1&q=2";
const [OLD_HTML, NEW_HTML] = [OLD, NEW].map((url) => url.replace("&", "&amp;"));
const [OLD_JSON, NEW_JSON] = [OLD, NEW].map((url) => url.replace("&", "\\u0026").replace("--", "\\u002d\\u002d"));

/** Replaces the link that the service calls `url`. */
function swap(content: string, url: string): Promise<string> {
  return php(
    `$broken = Doorknock\\comparable($in['url'], $in['base']);
     $swap = fn($written) => Doorknock\\comparable($written, $in['base']) === $broken ? $in['new'] : null;
     return Doorknock\\swap_links($in['content'], $swap);`,
    { content, url, base: BASE, new: NEW },
  );
}

test.for([
  "http://old.test/a?x=1&#038;y=2",
  "http://old.test/a?x=1&y=2",
  " HTTP://Old.Test:80/a\n",
  "http://old.test",
  "http://old.test?x",
  "http://old.test/a?",
  "http://old.test/a#",
  "//old.test/a#part",
  "/a",
  "a",
  "./a/../b",
  "../../../a",
  "?page=2",
  "#part",
  "www.old.test/a",
  "http://old.test/a b/é?q=é 'x'#é",
  "http://old.test/%7euser/%c3%a9/100%",
  "http://old.test/a|b^c[d]{e}`f",
  "http://old.test\\a\\b?c\\d",
  "http://Bücher.test/a",
  "http://user:secret@old.test:8080/a",
  "http://old .test/a",
  "http://",
])("a link written as %j is found under the service's name for it", async (written) => {
  const decoded = written.replace("&#038;", "&");
  const url = URL.parse(decoded, BASE)?.href ?? decoded;
  expect(await swap(`<a href="${written}">x</a>`, url)).toBe(`<a href="${NEW_HTML}">x</a>`);
});

test.for<[string, (html: string, json: string) => string]>([
  ["single quotes", (html) => `<A title="a > b" HREF = '${html}'>it's</A>`],
  [
    "a file block",
    (html, json) =>
      `<!-- wp:file {"id":4,"href":"${json}"} --><object data="${html}"></object><a href="${html}">x</a><!-- /wp:file -->`,
  ],
  [
    "a cover block",
    (html, json) =>
      `<!-- wp:cover {"url":"${json}","hasParallax":true} --><div style="background-image:url(${html})"></div><!-- /wp:cover -->`,
  ],
  [
    "an embed block",
    (html, json) =>
      `<!-- wp:embed {"url":"${json}"} -->\n<figure><div class="wp-block-embed__wrapper">\n${html}\n</div></figure>\n<!-- /wp:embed -->`,
  ],
  ["a block without HTML", (_, json) => `<!-- wp:social-link {"label":"say \\"hi\\"","url":"${json}"} /-->`],
  ["a srcset", (html) => `<img srcset="/small.png 1x, ${html} 2x" src="${html}">`],
  ["a post with a large inline image", (html) => `<img src="data:,${"a".repeat(2e6)}"><a href="${html}">x</a>`],
])("a link is replaced in %s", async ([, markup]) => {
  expect(await swap(markup(OLD_HTML, OLD_JSON), OLD)).toBe(markup(NEW_HTML, NEW_JSON));
});

test("an unquoted link gets quotes", async () => {
  expect(await swap("<a href=/a rel=x>x</a>", "http://harbour.test/a")).toBe(`<a href="${NEW_HTML}" rel=x>x</a>`);
});

test.for([
  `<a href="${OLD_HTML}3">longer</a>`,
  `<a href="${OLD_HTML}#part">another fragment</a>`,
  `<a href="https://web.archive.org/web/2020/${OLD_HTML}">archived</a>`,
  '<a href="http://old.test/A?x=1&amp;y=2">another case</a>',
  '<a href="http://old.test/a?x=1%26y=2">an escaped ampersand</a>',
  `<p>${OLD_HTML}</p><pre>\n${OLD_HTML}\n</pre><code>&lt;a href="${OLD_HTML}"&gt;</code>`,
  `<!-- <a href="${OLD_HTML}"> --><script>write('<a href="${OLD_HTML}">')</script>`,
  `<a title='href="${OLD_HTML}"' href="/">C:\\tides</a>`,
])("%s is left alone", async (content) => {
  expect(await swap(content, OLD)).toBe(content);
});

test("a block's other settings are not taken for relative links", async () => {
  const content = '<!-- wp:image {"sizeSlug":"large"} /-->';
  expect(await swap(content, `${BASE}large`)).toBe(content);
});

test("a link is replaced in a shortcode's attributes, but not in one that is escaped or unknown", async () => {
  const rest = `[[button url="${OLD_HTML}"]] [sic url="${OLD_HTML}"] [button ${OLD_HTML}]`;
  expect(await swap(`[button size=2 url='${OLD_HTML}'] ${rest}`, OLD)).toBe(
    `[button size=2 url='${NEW_HTML}'] ${rest}`,
  );
});

const FILE_BLOCK = `<!-- wp:file {"href":"/a"} --><a href="/a">x</a><!-- /wp:file -->`;

test.for([
  [
    '<p><A title="a > b" href=/a>the <b>tides</b></A> <a href="/b">b</a></p>',
    '<p>the <b>tides</b> <a href="/b">b</a></p>',
  ],
  ['<a href="/a"><img src="/b"></a><a href="/b"><img src="/a"></a>', '<img src="/b"><a href="/b"><img src="/a"></a>'],
  ['<a class="wp-block-button__link" href="/a">Go</a>', '<a class="wp-block-button__link">Go</a>'],
  ['<a href="/a">open <a href="/b">b</a>', '<a href="/a">open <a href="/b">b</a>'],
  [FILE_BLOCK, FILE_BLOCK],
])("unlinking in %s keeps the text, and each block valid", async ([before, after]) => {
  expect(await php("return Doorknock\\unlink_links($in, fn($url) => $url === '/a');", before)).toBe(after);
});
