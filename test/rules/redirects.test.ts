import { expect, test } from "vitest";
import { findLostRedirect } from "../../src/rules/redirects.ts";

const judge = (from, to) =>
  findLostRedirect([from, to].map((url) => new URL(url, "https://example.org").href))?.reason ?? null;

test.for([
  ["/news/2019/flood", "/"],
  ["/news/2019/flood", "https://www.example.org/"],
  ["/news/2019/flood", "/en-gb/"],
  ["/report.pdf", "/index.php?utm_source=old"],
  ["https://old.example.org/news/flood", "/"],
])("%s to %s has lost the page to the home page", ([from, to]) => expect(judge(from, to)).toBe("redirected-to-home"));

test.for([
  ["/news/flood", "/404"],
  ["/news/flood", "/de/404.html"],
  ["/news/flood", "/errors/page-not-found"],
  ["/news/flood", "/oops.aspx?aspxerrorpath=/news/flood"],
])("%s to %s has lost the page to an error page", ([from, to]) => expect(judge(from, to)).toBe("error-page"));

test.for([
  ["/index.html", "/"],
  ["/en", "/"],
  ["/logout", "/"],
  ["https://short.example/x1", "/"],
  ["https://go.example.org/x1", "/"],
  ["/blog", "https://blog.example.org/"],
  ["/news/flood", "/?p=12"],
  ["/pricing", "/#pricing"],
  ["/bugs/404", "/issues/404"],
  ["/status/404.html", "/http/404.html"],
  ["/old", "/wiki/Not_found"],
  ["https://ada.github.io/notes/one", "https://github.io/"],
])("%s to %s is an ordinary move", ([from, to]) => expect(judge(from, to)).toBeNull());
