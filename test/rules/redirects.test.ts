import { expect, test } from "vitest";
import { findLostRedirect } from "../../src/rules/verdict/redirects.ts";

const judge = (...chain) =>
  findLostRedirect(chain.map((url) => new URL(url, "https://example.org").href))?.reason ?? null;

test.for([
  ["/news/2019/flood", "/"],
  ["/news/2019/flood", "https://www.example.org/"],
  ["/news/2019/flood", "/en-gb/"],
  ["/news/2019/flood", "/us/en/home.html"],
  ["/news/2019/index.html", "/index.html"],
  ["/wiki/Flood", "/"],
  ["/?p=123", "/"],
  ["/index.php?view=article&id=44", "/index.php"],
  ["/report.pdf", "/index.php?utm_source=old"],
  ["https://old.example.org/news/flood", "/"],
])("%s to %s has lost the page to the home page", ([from, to]) => expect(judge(from, to)).toBe("redirected-to-home"));

test.for([
  ["/news/flood", "/404"],
  ["/news/flood", "/de/seite-nicht-gefunden/"],
  ["/news/flood", "/erreur-404"],
  ["/news/flood", "/docs/404.html"],
  ["/news/flood", "/cgi-sys/suspendedpage.cgi"],
  ["/news/flood", "/de/404.html"],
  ["/news/flood", "/errors/page-not-found"],
  ["/news/flood", "/oops.aspx?aspxerrorpath=/news/flood"],
])("%s to %s has lost the page to an error page", ([from, to]) => expect(judge(from, to)).toBe("error-page"));

test.for([
  ["/index.html", "/"],
  ["/en", "/"],
  ["/index.php?id=1", "/"],
  ["/?id=2020", "/"],
  ...[
    "/Home/Index",
    "/Pages/default.aspx",
    "/index.html.en",
    "/index.pl",
    "/page/1/",
    "/accueil",
    "/wiki/Main_Page",
    "/set-language/de",
  ].map((from) => [from, "/"]),
  ...["/my-work", "/to-do", "/tv", "/go/", "/start", "/welcome", "/docs/errors/not-found"].map((to) => [
    "/old/page",
    to,
  ]),
  ["/departments/it", "/it"],
  ["/account/orders", "/?redirect=/account/orders"],
  ["/articles/12", "/error?code=cookies_not_supported"],
  ["/buy", "https://dan.com/buy-domain/boats.com"],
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

test("a home page that sends its readers on has still lost the page, unless it leads back there", () => {
  expect(judge("/news/flood", "/", "/portal/today")).toBe("redirected-to-home");
  expect(judge("/news/flood", "/", "https://example.net/")).toBe("redirected-to-home");
  expect(judge("/news/flood", "/", "/archive/flood")).toBeNull();
  expect(judge("/news/flood", "/", "/login")).toBeNull();
  expect(judge("https://short.example/x1", "/", "/portal/today")).toBeNull();
});

test("a domain that redirects to its own sale is parked", () => {
  expect(judge("/news", "https://www.hugedomains.com/domain_profile.cfm?d=example.org")).toBe("parked");
});
