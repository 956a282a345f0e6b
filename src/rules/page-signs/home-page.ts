/** Some servers answer every unknown address with the home page. */
import type { Finding } from "../verdict/reasons.ts";
import { isDeepPageOf, isHomePath } from "../verdict/redirects.ts";
import type { Outline } from "./outline.ts";
import { splitTitle } from "./statements.ts";
import { toWords } from "./words.ts";

const CANONICAL = /<link\b(?=[^<>]{0,400}\brel=["']?canonical)[^<>]{0,400}?\bhref=["']?([^\s"'<>]+)/i;
const HOME_NAME =
  /^ (?:home(?: ?page)?|start(?:seite|pagina)?|accueil|inicio|pagina (?:inicial|principal)|главная(?: страница)?|strona głowna|首 页|首 頁|ホ ー ム) $/;
const GREETING = /^ (?:welcome|willkommen|bienvenue|bienvenidos?|benvenuti|welkom) /;
/** An app is sent with its home page's markup at every address, and then draws the right one. */
const APP_MARKUP =
  /\bid=["']?(?:app|root|__next|__nuxt|___gatsby|__docusaurus|svelte)["' >]|<app-root|\bng-(?:app|view)\b|<base href|<script [^<>]{0,200}type=["']?module/i;

/** The cheap test, and the first sign: a deep page names its site's home page as its true address. */
export function claimsToBeHome(html: string, url: URL): boolean {
  const written = CANONICAL.exec(html)?.[1];
  const home = written === undefined ? null : URL.parse(written, url.href);
  return home !== null && home.search === "" && isHomePath(home) && isDeepPageOf(url, home);
}

/** Many live sites put that canonical on every page, so the page must also call itself the home page. */
export function findHomeSign(page: Outline, html: string, url: URL): Finding | null {
  if (!claimsToBeHome(html, url) || APP_MARKUP.test(html)) return null;
  const headings = page.blocks.filter((block) => block.level > 0).map((block) => toWords(block.text));
  const signs = [
    splitTitle(page.title).some((part) => HOME_NAME.test(toWords(part))),
    page.bodyClasses.some((name) => /^(?:home|homepage|front-?page|path-frontpage|is-home)$/.test(name)),
    GREETING.test(headings[0] ?? ""),
  ];
  // A site that has one head for all its pages still has a heading for each, which its address echoes.
  const topic = toWords(
    url.pathname
      .replace(/(?:\/index)?\.\w+$/, "")
      .split("/")
      .findLast(Boolean) ?? "",
  );
  const names = [toWords(page.title), ...headings.slice(0, 3)];
  const isEchoed = topic.split(" ").some((word) => word.length > 3 && names.some((name) => name.includes(word)));
  if (isEchoed || !signs.includes(true)) return null;
  return {
    reason: "redirected-to-home",
    evidence: "The page calls itself the home page, and has its canonical address.",
  };
}
