import { expect, test } from "vitest";
import { drawsHeadings, findFalseError, findLookUp, findLostPage } from "../../src/rules/site-rules/site-rules.ts";

const ID = "aB3_-aB3_-a";

test.each([
  `https://www.youtube.com/watch?v=${ID}`,
  `http://m.youtube.com/watch?feature=share&v=${ID}&t=4`,
  `https://music.youtube.com/watch?v=${ID}`,
  `https://YouTu.be/${ID}?si=x`,
  `https://www.youtube-nocookie.com/embed/${ID}`,
  ...["shorts", "live", "v"].map((folder) => `https://youtube.com/${folder}/${ID}`),
])("%s is looked up as one video", (url) => {
  const asked = new URL(findLookUp(url).url);
  expect([asked.pathname, asked.searchParams.get("url")]).toEqual(["/oembed", `https://www.youtube.com/watch?v=${ID}`]);
});

test.each([
  "https://www.youtube.com/@harbour",
  "https://www.youtube.com/embed/videoseries?list=PL1",
  "https://www.youtube.com/playlist?list=PL1",
  `https://youtube.com.a.test/watch?v=${ID}`,
  `https://a.test/youtu.be/${ID}`,
])("%s is asked as it stands", (url) => expect(findLookUp(url)).toBeNull());

test.each([
  ["github.com/a/b/wiki/Old", "github.com/a/b/wiki", true],
  ["github.com/a/b/wiki/Old", "github.com/a/b", true],
  ["github.com/a/b/wiki", "github.com/a/b", true],
  ["github.com/a/b/wiki/Home", "github.com/a/b/wiki", false],
  ["github.com/a/b/wiki/Page", "github.com/c/b/wiki/Page", false],
  ["i.imgur.com/abc.png", "i.imgur.com/removed.png", true],
  ["aka.ms/tides", "www.bing.com/?ref=aka&shorturl=tides", true],
  ["aka.ms/bing", "www.bing.com/", false],
  ["www.reddit.com/r/tides", "www.reddit.com/subreddits/search?q=tides", true],
])("a redirect from %s to %s loses the page: %s", (link, end, isLost) => {
  expect(findLostPage([`https://${link}`], `https://${end}`) !== null).toBe(isLost);
});

test.each([
  ["github.com/a/b/blob/main/a.md", false, true],
  ["github.com/a/b/blob/main/a.md", true, false],
  ["github.com/a/b/pull/7", true, true],
  ["git.a.test/a/b/-/wikis/home", true, true],
  ["a.test/docs", false, false],
])("on %s, with a user's headings (%s), a script draws them: %s", (url, hasUserContent, wanted) => {
  expect(drawsHeadings(`https://${url}`, hasUserContent)).toBe(wanted);
});

const SHELL = '<div id="root"></div><script src="/app.js"></script>';

test.each([
  ["<script>var l = window.location; l.replace(l.origin + '/?/' + l.pathname.slice(1));</script>", "", true],
  ['<script>sessionStorage.redirect = location.href;</script><meta http-equiv="refresh" content="0;URL=/">', "", true],
  ['<script>location.href = "/#" + location.pathname</script>', "", true],
  [SHELL, "GitHub.com", true],
  [SHELL, "nginx", false],
  ['<h1>Not found</h1><script>setTimeout(() => location.replace("/"), 5000)</script>', "", false],
  ["<h1>Not found</h1><script>track(location.pathname)</script>", "", false],
])("the 404 page %s from %s starts an app: %s", (body, server, wanted) => {
  expect(findFalseError("https://a.test/x", 404, new Headers({ server }), body) !== undefined).toBe(wanted);
});
