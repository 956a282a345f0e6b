import { expect, test } from "vitest";
import { findDeadPageSign } from "../../src/rules/page-signs.ts";
import { findDoorway } from "../../src/rules/verdict/doorways.ts";

test.each([
  ["/members/rates", "/login", 301, "login"],
  ["/members/rates", "/users/sign_in", 302, "login"],
  ["/members/rates", "/login/index.php", 303, "login"],
  ["/members/rates", "/sessions/new", 302, "login"],
  ["/members/rates", "/kirjaudu?next=%2Fmembers%2Frates", 302, "login"],
  ["/members/rates", "https://id.test/oauth2/authorize?client_id=1", 302, "login"],
  ["/news/tides", "https://consent.a.test/ml?continue=x", 302, "consent"],
  ["/signin", "/login", 301, undefined],
  ["/docs/auth", "/docs/login", 301, undefined],
  ["/features/single-sign-on", "/features/sso", 301, undefined],
  ["/old", "/new?from=/old", 302, undefined],
  ["/a", "/login/how-it-works", 302, undefined],
])("%s sent to %s by a %i is %s", (link, end, status, reason) => {
  const [from, to] = [link, end].map((url) => new URL(url, "https://a.test"));
  expect(findDoorway(from, to, status !== 301)?.reason).toBe(reason);
});

const PASSWORD = '<form><input name="user"><input type="password"></form>';
const PROSE = "<p>Harbour notes on tides, moorings and the winter ferry timetable.</p>".repeat(40);
const HOME = '<link rel="canonical" href="https://a.test/">';

test.each([
  ["/rates", `<title>Sign in | Harbour</title>${PASSWORD}`, "login"],
  ["/rates", `<title>Hafen</title><h1>Anmelden</h1>${PASSWORD}`, "login"],
  ["/login", `<title>Sign in</title>${PASSWORD}`, undefined],
  ["/rates", `<title>Rates</title><h1>Rates</h1><p>Ask us.</p><h3>Log in</h3>${PASSWORD}`, undefined],
  ["/rates", `<title>Log in</title>${PASSWORD}${PROSE}`, undefined],
  ["/rates", "<title>Before you continue</title><form><button>Accept all</button></form>", "consent"],
  ["/rates", "<title>Rates</title><h1>Rates</h1><h2>We value your privacy</h2><button>Accept</button>", undefined],
  ["/gallery/quay", `<title>Home | Harbour</title>${HOME}<h1>Harbour</h1>${PROSE}`, "redirected-to-home"],
  ["/gallery/quay", `<title>Harbour</title>${HOME}<body class="home page">${PROSE}`, "redirected-to-home"],
  ["/gallery/quay", `<title>Harbour</title>${HOME}<h1>Pictures</h1>${PROSE}`, undefined],
  ["/gallery/quay", `<title>Home</title>${HOME}<h1>The quay</h1>${PROSE}`, undefined],
  ["/gallery/quay", `<title>Home</title>${HOME}<div id="root">${PROSE}</div>`, undefined],
  ["/gallery/quay", `<title>Home</title><h1>Welcome</h1>${PROSE}`, undefined],
  ["/en/index.html", `<title>Home</title>${HOME}<h1>Welcome</h1>${PROSE}`, undefined],
])("page %# at %s", (path, html, reason) => {
  expect(findDeadPageSign(html, `https://a.test${path}`)?.reason).toBe(reason);
});
