import { isDoorway } from "../verdict/doorways.ts";
import type { Finding } from "../verdict/reasons.ts";
import { isSiteName } from "./claims.ts";
import type { Outline } from "./outline.ts";
import { splitTitle } from "./statements.ts";
import { compilePhrases, toWords } from "./words.ts";

const FORMS = [
  {
    finding: { reason: "login", evidence: "The page is a login form." },
    markup: /<input\b[^<>]{0,400}\btype\s*=\s*["']?password/i,
    mostProse: 600,
    findName: compilePhrases(
      `log in, login, log on, logon, sign in, signin, sign on, password protected, password required, anmelden,
      anmeldung, connexion, se connecter, iniciar sesión, inicia sesión, entrar, accedi, inloggen, zaloguj, logowanie,
      logga in, вход, войти, авторизация, giriş, ログイン, 登录, 登入, 로그인`,
    ),
  },
  {
    finding: { reason: "consent" },
    markup: /<(?:form|button)\b[\s\S]{0,2000}?(?:accept|agree|consent|akzeptier|zustimm|akkoord|acept|accett)/i,
    mostProse: 3000,
    findName: compilePhrases(
      `before you continue, we value your privacy, your privacy choices, cookie consent, cookie wall, privacy gate,
      consent required, bevor sie fortfahren, bevor sie zu, avant de continuer, avant d'accéder, antes de continuar,
      prima di continuare, voordat je verdergaat`,
    ),
  },
] as const;

/** A longer name is a headline: "How to log in with a passkey". */
const MOST_WORDS = 7;

/** The sign that a login or a consent form is shown in place of the page. A link to the form itself is sound. */
export function findFormSign(page: Outline, html: string, url: URL): Finding | null {
  if (isDoorway(url) || /log[-_]?in|sign[-_]?(?:in|up)|regist/i.test(url.pathname)) return null;
  const heading = page.blocks.find((block) => block.level > 0 && !isSiteName(block, url));
  const titles = splitTitle(page.title).map(toWords);
  const form = FORMS.find(({ markup, mostProse, findName }) => {
    const isName = (words: string): boolean => words.split(" ").length - 2 <= MOST_WORDS && !!findName(words);
    // A box for members, or a cookie notice, has such a heading on a page with a title of its own.
    const isNamed = titles.some(isName) || (heading?.level === 1 && isName(toWords(heading.text)));
    return page.proseLength <= mostProse && isNamed && markup.test(html);
  });
  return form?.finding ?? null;
}

/** The cheap test: false means that `findFormSign` would find nothing in a page of some length. */
export function mayBeForm(words: string): boolean {
  return FORMS[1].findName(words) !== undefined;
}
