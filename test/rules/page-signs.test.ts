import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findDeadPageSign } from "../../src/rules/page-signs.ts";

const LINE = "<p>Harbour notes on tides, moorings and the winter ferry timetable.</p>";
const PROSE = LINE.repeat(40);
const MENU = `<div><a href="/">Harbour</a><ul>${'<li><a href="/x">Tides and moorings</a>'.repeat(120)}</ul></div>`;
const FOOTER = `<footer><h2>About us</h2>${PROSE}</footer>`;

const page = (title, body, head = "") =>
  `<!doctype html><html><head><title>${title}</title>${head}</head>${body}</html>`;
const themed = (title, content) => page(title, `<body>${MENU}<div>${content}</div>${FOOTER}</body>`);
const both = (label, rest) => themed(`${label} | Harbour`, `<h1>${label}</h1>${rest}`);
const reasonOf = (html, path = "/a") =>
  findDeadPageSign(html, new URL(path, "https://harbour.org").href)?.reason ?? null;

describe.each([
  "Page not found",
  "Oops! That page can&rsquo;t be found.",
  "404: This page could not be found.",
  "Error 404 (Not Found)!!",
  "404 Not Found",
  "Sorry, we couldn't find the page you were looking for",
  "The requested page can't be found.",
  "This page doesn't exist",
  "Sorry, this page isn't available.",
  "Die Seite wurde leider nicht gefunden",
  "Cette page n’existe pas",
  "P&aacute;gina no encontrada",
  "Página não encontrada",
  "Pagina non trovata",
  "Pagina niet gevonden",
  "Nie znaleziono strony",
  "Страница не найдена",
  "Сторінку не знайдено",
  "SAYFA BULUNAMADI",
  "お探しのページは見つかりませんでした",
  "抱歉，您访问的页面不存在",
  "找不到網頁",
  "페이지를 찾을 수 없습니다",
  "الصفحة غير موجودة",
  "Halaman tidak ditemukan",
  "Không tìm thấy trang",
  "Sidan kunde inte hittas",
  "Siden blev ikke fundet",
  "Stránka nenalezena",
  "Stránka sa nenašla",
  "Pàgina no trobada",
  "Страницата не е намерена",
  "Stranica nije pronađena",
  "Sivua ei löytynyt",
  "Az oldal nem található",
  "Pagina nu a fost găsită",
  "Η σελίδα δεν βρέθηκε",
  "הדף לא נמצא",
  "صفحه پیدا نشد",
  "पेज नहीं मिला",
  "ไม่พบหน้านี้",
])("%s", (label) => {
  test("is an error page in the title alone", () => {
    expect(reasonOf(themed(`${label} – Harbour`, "<h1>Well, this is awkward</h1>"))).toBe("error-page");
  });
  test("is an error page in the heading alone", () => {
    expect(reasonOf(themed("Harbour", `<h1>${label}</h1>`))).toBe("error-page");
  });
  test("is alive as the topic of an article", () => {
    expect(reasonOf(both(`Nginx and “${label}” explained`, PROSE))).toBeNull();
  });
});

test("the home page of a blog without posts is alive", () => {
  const empty = themed("Harbour", "<h1>Nothing Found</h1><p>Perhaps searching can help. Try a search.</p>");
  expect([reasonOf(empty, "/"), reasonOf(empty, "/?p=123"), reasonOf(empty)]).toEqual([
    null,
    "error-page",
    "error-page",
  ]);
  const theme = themed(
    "Harbour",
    "<h1>Blog</h1><p>Sorry, but nothing was found. Please try a search with different keywords.</p>",
  );
  expect(reasonOf(theme, "/")).toBeNull();
});

const SORRY = "<p>Sorry, the page you are looking for does not exist.</p>";

test.each([
  ["WordPress", page("Harbour", '<body class="error404 wp-theme"><h1>Lost at sea</h1></body>')],
  ["Shopify", page("Harbour", '<body class="template-404"></body>')],
  ["a prerendered app", page("Harbour", '<div id="app"></div>', '<meta name="prerender-status-code" content="404">')],
  ["Drupal", both("Page not found", "The requested page could not be found.")],
  [
    "Joomla",
    themed(
      "Error: 404",
      "<h1>The requested page can't be found.</h1><p>An error has occurred while processing your request.</p><blockquote>404 Article not found</blockquote>",
    ),
  ],
  [
    "Ghost",
    themed(
      "Harbour",
      '<h1>404</h1><p>Page not found</p><a href="/">Go to the front page</a><article><h2>Tides</h2><time>1 May</time></article>',
    ),
  ],
  [
    "Squarespace",
    themed(
      "Harbour",
      "<p>We couldn't find the page you were looking for. This is either because:</p><ul><li>There is an error in the URL entered into your web browser.<li>The page you are looking for has been moved or deleted.</ul>",
    ),
  ],
  ["Wix", page("404 Error: Page Not Found | Harbour", '<div id="SITE_CONTAINER"></div>')],
  [
    "Next.js",
    page(
      "Harbour",
      '<div id="__next"><div><h1>404</h1><div><h2>This page could not be found<!-- -->.</h2></div></div></div>',
    ),
  ],
  [
    "Docusaurus",
    both(
      "Page Not Found",
      "<p>We could not find what you were looking for.</p><p>Please contact the owner of the site that linked you to the original URL.</p>",
    ),
  ],
  [
    "Apache",
    page(
      "404 Not Found",
      "<h1>Not Found</h1><p>The requested URL /x was not found on this server.</p><address>Apache/2.4</address>",
    ),
  ],
  ["nginx", page("404 Not Found", "<center><h1>404 Not Found</h1></center><hr><center>nginx</center>")],
  [
    "IIS",
    page(
      "404 - File or directory not found.",
      "<h1>Server Error</h1><h2>404 - File or directory not found.</h2><h3>The resource you are looking for might have been removed, had its name changed, or is temporarily unavailable.</h3>",
    ),
  ],
  ["Blogger", page("Harbour", "<div>Sorry, the page you were looking for in this blog does not exist.</div>")],
  [
    "an empty WordPress loop",
    both("Nothing Found", "<p>It seems we can’t find what you’re looking for. Perhaps searching can help.</p>"),
  ],
  ["two languages", themed("Harbour", "<h1>Seite nicht gefunden / Page not found</h1>")],
  ["a long banner", page("Harbour", `<header>${LINE.repeat(8)}</header><h1>Page not found</h1>${SORRY}`)],
  ["bare text", "Not found"],
  ["upper-case tags", "<HTML><TITLE>PAGE NOT FOUND</TITLE><BODY><H1>PAGE NOT FOUND</H1>"],
  [
    "a heading under the site's name",
    themed(
      "Harbour",
      "<h1>Harbour</h1><h2>Page not found</h2><p>Try the search box or one of the sections in the menu to get where you wanted.</p>",
    ),
  ],
  [
    "the site's name first",
    themed(
      "Harbour :: Page not found",
      "<h1>Harbour</h1><p>Try the search box or one of the sections in the menu to get where you wanted.</p>",
    ),
  ],
  [
    "a joke under a number",
    themed("404", '<h1>404</h1><p>Looks like you have drifted off the chart.</p><a href="/">Take me home</a>'),
  ],
  ["a first-person apology", both("Page not found", "<p>I have moved my blog, and this one got lost.</p>")],
  ["a site name with a search word", both("Page not found", "").replace("| Harbour", "| Job Search")],
  ["an apology in a box", themed("Harbour", `<div class="error-box">${SORRY}</div>`)],
  ["an apology in a plain paragraph", themed("Harbour", `<h1>Oops!</h1>${SORRY}`)],
  ["an apology over suggestions", both("Page not found", `${SORRY}<h2>Popular</h2><p>Rope, $12</p>${PROSE}`)],
  ["a heading in two lines", themed("Harbour", "<h1><span>404</span><span>Page</span><br>not found</h1>")],
  ["a heading with the site's name", page("Page not found - Harbour", "<h1>Page not found - Harbour</h1>")],
  ["a heading with the address", themed("Harbour", "<h1>Page not found: /old/tides</h1>")],
  [
    "a cookie notice first",
    themed("Harbour", `<div id="onetrust-consent-sdk"><h2>Privacy</h2>${PROSE}</div><h1>Page not found</h1>`),
  ],
  ["a footer of plain boxes", themed("Harbour", `<h1>Page not found</h1><div class="footer-widgets">${PROSE}</div>`)],
  ["its own words", themed("Harbour", '<h1>Oops, you are off the beaten path</h1><a href="/">Take me home</a>')],
  ["a Chinese idiom", themed("港口", '<h1>哎呀，页面被外星人带走了</h1><a href="/">返回首页</a>')],
  ["a number beside a sidebar", page("404", `<div><h2>Harbour</h2>${LINE.repeat(7)}</div><h1>404</h1>`)],
  [
    "a number with a picture for its nought",
    themed("Harbour", "<h1>4<img src=buoy.png>4</h1><p>Oops, wrong turn.</p>"),
  ],
  ["a drawing", page("404", `<pre>${"| || |  / _ \\  | || |\n".repeat(40)}</pre>`)],
  ["a picture", themed("Harbour", '<img src="/img/404.svg"><p><a href="/">Back to home</a></p>')],
  ["a canonical address", page("Harbour", "<h1>Man overboard</h1>", '<link rel="canonical" href="/404.html">')],
  ["Gatsby", page("Harbour", '<h1>Man overboard</h1><script>window.pagePath="/404.html";</script>')],
  ["a blog that dates it", both("404 Not Found", "<time>1 May</time><p>The tide took it.</p>")],
  ["a page named for its apology", both("Desculpe", "<p>Erro 404, a página não pode ser encontrada.</p>")],
  ["one line", "<p>Harbour page not found.</p>"],
  ["a picture alone", '<img src="/images/404.png">'],
])("finds the error page of %s", (_, html) => {
  expect(reasonOf(html)).toBe("error-page");
});

test.each(["/404.html", "/en/page-not-found", "/errors/404", "/shop/help/404.html", "/blog/2011/ferry?s=20"])(
  "finds an error page at %s",
  (path) => expect(reasonOf(both("404 Page not found", ""), path)).toBe("error-page"),
);

test.each([
  ["an offer", page("Buy this domain", "<h1>This domain is for sale</h1><p>Make an offer today.</p>")],
  ["a sales pitch", page("Harbour.org is for sale | Names", `<h1>Harbour.org</h1>${PROSE}`)],
  [
    "a notice",
    page("harbour.org", "<h1>harbour.org</h1><p>The domain harbour.org may be for sale. Click here to ask.</p>"),
  ],
  [
    "a registrar's page",
    page("harbour.org", "<h2>harbour.org</h2><p>This web page is parked FREE, courtesy of GoDaddy.com.</p>"),
  ],
  ["a lapsed name", page("harbour.org", "<h1>This domain has expired.</h1>")],
  ["German", page("harbour.org", "<h1>Diese Domain steht zum Verkauf</h1>")],
  ["French", page("Ce nom de domaine est à vendre", "")],
  ["Russian", page("Домен продаётся", "")],
  ["Chinese", page("该域名正在出售", "")],
  [
    "GoDaddy's script",
    '<!DOCTYPE html><html><head><script>window.onload=function(){window.location.href="/lander"}</script></head></html>',
  ],
  ["Bodis's script", '<div id="target"></div><script>window.park = "eyJ1dWlkIjoi";</script>'],
  ["Sedo's frame", '<frameset><frame src="https://sedoparking.com/harbour.org"></frameset>'],
  [
    "an ad-blocker key",
    '<html data-adblockkey="MFww_x"><head><title>harbour.org</title></head><body><script src="/a.js"></script>',
  ],
])("finds a parked domain by %s", (_, html) => {
  expect(reasonOf(html)).toBe("parked");
});

test.each([
  ["a guide", both("How to fix 404 Not Found errors", LINE)],
  ["advice", both("Page not found? Try this", LINE)],
  ["a headline with a colon", themed("Solved: Page not found", `<h1>Solved: Page not found</h1>${LINE}`)],
  ["an essay", both("Page Not Found", PROSE)],
  ["a dated poem", both("Page not found", "<time>1 May</time><p>The tide went out.</p>")],
  ["a short post at its slug", both("Page not found", LINE), "/blog/page-not-found"],
  ["a question", both("404 Not Found", "<p>I get this after I deploy. Any ideas?</p>")],
  [
    "a question that is an apology",
    both("Sorry, the page you are looking for could not be found", `<div class="question">${LINE}</div>`),
  ],
  ["a thread", both("Seite nicht gefunden", "<p>Hallo, kann mir jemand helfen?</p>"), "/forum/viewtopic.php?t=12"],
  [
    "a reference page",
    both("404 Not Found", "<p>This status code indicates that the server cannot find the page.</p>"),
  ],
  [
    "a German reference page",
    both("404 Not Found", "<p>Der Statuscode sagt, dass die Seite nicht gefunden wurde.</p>"),
    "/de/docs/Status/404",
  ],
  ["another error", both("Module not found", "")],
  [
    "a help page",
    themed("Troubleshooting", `<h1>Troubleshooting</h1><h2>Page not found</h2>${LINE}<h2>Slow pages</h2>${LINE}`),
  ],
  ["a list of codes", themed("Codes", "<h1>Codes</h1><table><tr><td>200<td>OK<tr><td>404<td>Not Found</table>")],
  ["a product", both("404", "<p>A dry lager.</p><p>$4</p>")],
  ["a product with no price", both("Error 404", "<p>A heavy cotton shirt.</p><button>Add to cart</button>")],
  ["a year", both("404", "<p>Year 404 was a leap year starting on Friday.</p>")],
  ["a site of that name", themed("About | Page Not Found", `<h1>About</h1>${LINE}`)],
  ["a search", themed("Search", "<h1>Not found</h1><p>Sorry, nothing matched.</p>")],
  ["a search for the phrase", themed("page not found - Harbour", LINE), "/find?q=page+not+found"],
  ["a shell with a template", page("Harbour", "<template><h1>Page not found</h1></template>")],
  ["a shell with a hidden view", page("Harbour", "<div hidden><h1>Page not found</h1></div>")],
  [
    "a view hidden by a rule",
    page("Harbour", '<div id="lost"><h1>Page not found</h1></div>', "<style>#lost{display:none}</style>"),
  ],
  ["a view that a script will hide", page("Harbour", '<div id="root"></div><div><h1>Page not found</h1></div>')],
  [
    "a view beside another",
    page("Harbour", `<section><h1>Welcome</h1></section><section><h1>Page not found</h1>${SORRY}</section>`),
  ],
  ["a phrase in a script", page("Harbour", '<script>"<title>404: This page could not be found.</title>"</script>')],
  ["an icon's title", "<svg><title>Page not found</title></svg><h1>Icons</h1>"],
  ["a link to an error page", themed("Harbour", '<h2><a href="/post">Page not found</a></h2>')],
  ["a post whose id is 404", page("Tides", '<body class="postid-404 page-404 tag-error404"><h1>Tides</h1>')],
  ["a post on selling domains", both("Why this domain is for sale", LINE)],
  ["news of another domain", both("Boats.com is for sale", PROSE)],
  ["a site with a sale banner", themed("Harbour", `<p>This domain is for sale.</p><h1>Tides</h1>${PROSE}`)],
  ["a house", both("For sale", "<p>Three bedrooms. Make an offer.</p>")],
  ["a vineyard", both("Domaine à vendre", LINE)],
  ["a marketplace", both("Premium domains for sale", LINE)],
  ["a shop's offer on its own site", both("Now for sale", "").replace("| Harbour", "| harbour.org")],
  ["a numbered page", both("Page 404", LINE)],
  ["a guide to making one", both("404 page", "<p>Create 404.html to replace the not found page.</p>")],
  ["a message in a cart", both("Cart", "<p>Product not found</p>")],
  ["a forum's post", themed("Page not found - Harbour Forum", "<h1>Page not found</h1><p>Every link gives this.</p>")],
  ["a guide to sales", both("Domain for sale: a guide", LINE)],
  ["brief news of another domain", both("Boats.com is for sale", LINE)],
  ["a post that has lost its video", both("Tides", `<p>Sorry, this video is no longer available.</p>${LINE}`)],
  ["a product that is sold out", both("Rope", `<p>Sorry, this product is no longer available.</p>${LINE}`)],
  ["a quoted message", both("Broken links", `<p>Tell us if you see:</p><blockquote>${SORRY}</blockquote>`)],
  ["a list of messages", both("Messages", "<ul><li>Sorry, page not found<li>Access denied</ul>")],
  ["maintenance", both("Page unavailable", "<p>We are down for maintenance.</p>")],
  ["a members' page", both("Sorry, this page isn't available", "<p>Log in to see it.</p>")],
  ["a tale", both("Lost at sea", '<p>The boat drifted. The coast vanished.</p><a href="/">Back to home</a>')],
  ["a note on black holes", both("黑洞", '<p>光在黑洞里消失。太空很大。</p><a href="/">返回首页</a>')],
  ["an empty list", themed("Harbour", "<h1>Oops, nothing here yet</h1>")],
  ["a page that has moved", themed("Harbour", '<h1>This page has moved</h1><a href="/new">Go on</a>')],
  ["a picture in an album", themed("Album", '<img src="404.jpg"><p><a href="/">Back to home</a></p>'), "/album/404"],
  ["a class", both("Lookup", '<h2 class="NotFound">Thrown when the page is not found</h2>'), "/api/NotFoundError"],
  ["news whose number is 404", page("Tides", LINE, '<link rel="canonical" href="/news/404/">')],
  ["a menu that links to the error page", themed("Harbour", '<h1>Tides</h1><a href="/404.html">404</a>')],
  ["an empty page", ""],
])("%s is alive", (_, html, path) => {
  expect(reasonOf(html, path)).toBeNull();
});

test("the evidence quotes our table and not the page", () => {
  expect(findDeadPageSign(themed("Secret", "<h1>Page NOT Found: /secret</h1>"), "https://harbour.org/a")).toEqual({
    reason: "error-page",
    evidence: 'The main heading says that the page is missing ("not found").',
  });
});

test("reads a heading nested deeper than the call stack", () => {
  expect(reasonOf(`${"<div>".repeat(15_000)}<h1>Page not found</h1>`)).toBe("error-page");
});

test("no soup of tags throws, or is dead without a phrase", async () => {
  const tags = "html body title h1 main script style svg template a p table".split(" ");
  const piece = fc.constantFrom(
    ...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag} class`]),
    "<!--",
    "<!doctype",
    ">",
    "tide",
    "&#0;",
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => reasonOf(pieces.join("")) === null),
    { seed: 5, numRuns: 500 },
  );
});
