import { expect, test } from "vitest";
import { findWall } from "../../src/rules/verdict/walls.ts";

const PROSE = "<p>Harbour notes on tides, moorings and the winter ferry timetable.</p>".repeat(40);
const AMAZON_NOTE = "<!--\n  To discuss automated access to Amazon data please contact us.\n-->";
const wallOf = (status, headers, bodyStart) => findWall({ status, headers: new Headers(headers), bodyStart });

test.each([
  ["Cloudflare", 200, { "cf-mitigated": "challenge" }, ""],
  ["Cloudflare", 503, {}, '<div class="cf-browser-verification cf-im-under-attack">'],
  ["Cloudflare", 403, {}, "<title>Attention Required! | Cloudflare</title>"],
  ["Cloudflare", 403, {}, "error code: 1020"],
  ["Cloudflare", 200, {}, "<title>Just a moment...</title><script>(function(){window._cf_chl_opt={}})()</script>"],
  ["AWS WAF", 202, { "x-amzn-waf-action": "challenge" }, ""],
  ["AWS WAF", 405, { "x-amzn-waf-action": "captcha" }, ""],
  ["Vercel", 429, { "x-vercel-mitigated": "challenge" }, ""],
  ["DataDome", 403, { "x-dd-b": "1" }, ""],
  ["DataDome", 401, {}, '<script src="https://ct.captcha-delivery.com/c.js"></script>'],
  ["Akamai", 403, { server: "AkamaiGHost" }, ""],
  ["Akamai", 403, {}, "<P>https&#58;&#47;&#47;errors&#46;edgesuite&#46;net&#47;18</P>"],
  ["Imperva", 200, {}, '<iframe id="main-iframe" src="/_Incapsula_Resource?CWUDNSAI=9">Request unsuccessful.</iframe>'],
  ["Imperva", 200, {}, '<head><script src="/_Incapsula_Resource?SWJIYLWA=5">\n</script>\n<body>\n</body></html>'],
  ["Imperva", 403, {}, "Incapsula incident ID: 1-2"],
  ["Anubis", 200, {}, '<script id="anubis_challenge" type="application/json">{}</script>'],
  ["go-away", 418, {}, '<script src="/.well-known/.git.gammaspectra.live/git/go-away/cmd/go-away/challenge/a.mjs">'],
  ["Sucuri", 403, { "x-sucuri-block": "BNP005" }, ""],
  ["Sucuri", 403, {}, "<title>Sucuri WebSite Firewall - Access Denied</title>"],
  ["Sucuri", 307, {}, "<script>var s={},sucuri_cloudproxy_js='',S='bz1'</script>"],
  ["HUMAN", 403, {}, '<div id="px-captcha"></div>'],
  ["HUMAN", 200, {}, '<title>Access to this page has been denied</title><div id="px-captcha"></div>'],
  ["Kasada", 429, { "x-kpsdk-ct": "abc" }, ""],
  ["DDoS-Guard", 200, {}, '<script src="/.well-known/ddos-guard/js-challenge/index.js"></script>'],
  ["DDoS-Guard", 403, {}, "<title>DDOS-GUARD</title>"],
  ["SiteGround", 202, { "sg-captcha": "challenge" }, ""],
  ["SiteGround", 202, {}, '<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F">'],
  ["F5", 200, {}, "<title>Request Rejected</title><body>The requested URL was rejected.<br>Your support ID is: 1"],
  ["Fastly", 200, {}, '<link href="/_fs-ch-1T1/assets/styles.css" rel="stylesheet"><title>Client Challenge</title>'],
  ["Google", 429, {}, "Our systems have detected unusual traffic from your computer network."],
  ["Google", 302, { location: "https://www.google.com/sorry/index?continue=x" }, ""],
  ["AWS WAF", 202, {}, '<script type="text/javascript">window.gokuProps = {}</script>'],
  ["a browser check", 200, {}, "<title>One moment, please...</title>"],
  ["a browser check", 404, {}, "<title>Making sure you&#39;re not a bot!</title>"],
  ["LinkedIn", 999, {}, ""],
  ["Amazon", 503, {}, AMAZON_NOTE],
  ["Amazon", 500, {}, AMAZON_NOTE],
  ["Amazon", 200, {}, '<title>Amazon.com</title><form method="get" action="/errors/validateCaptcha">'],
  ["Facebook", 400, { "x-fb-debug": "abc" }, ""],
  ["Wordfence", 503, {}, "<title>Your access to this site has been limited by the site owner</title>"],
  ["Radware", 302, { location: "https://validate.perfdrive.com/?ssa=1" }, ""],
  ["Radware", 200, {}, "<title>Radware Bot Manager Captcha</title>"],
  ["a browser check", 400, {}, "<title>X</title><h1>This browser is no longer supported.</h1>"],
  ["a browser check", 500, {}, "<title>Unsupported Browser</title>"],
])("finds %s in a %i %j %s", (name, status, headers, body) => {
  expect(wallOf(status, headers, body)).toBe(name);
});

test.each([
  ["a vendor's headers", 200, { "cf-ray": "1", "x-amzn-requestid": "1", "x-kpsdk-ct": "a", "x-dd-b": "1" }, ""],
  ["a true 404 from Akamai", 404, { server: "AkamaiGHost" }, ""],
  ["a true 404 from Amazon", 404, {}, AMAZON_NOTE],
  ["a true 404 from Facebook", 404, { "x-fb-debug": "abc" }, ""],
  ["a 404 with a note for old browsers", 404, {}, "<h2>Your browser is not supported</h2><h1>Not found</h1>"],
  ["a plain 403 through Cloudflare", 403, { server: "cloudflare" }, "Forbidden"],
  ["Cloudflare's DNS fault", 403, {}, "error code: 1000"],
  ["an outage with Cloudflare's sensor", 503, {}, '<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js">'],
  ["a 404 with Imperva's sensor", 404, {}, '<h1>Not found</h1><script src="/_Incapsula_Resource?SWJIYLWA=7"></script>'],
  ["an app with Imperva's sensor", 200, {}, '<script src="/_Incapsula_Resource?S=7"></script><body><div id="app">'],
  ["a form with a captcha", 200, {}, '<form><div class="cf-turnstile g-recaptcha" id="px-captcha"></div></form>'],
  ["a page with Fastly's sensor", 200, {}, '<title>Shop</title><script src="/_fs-ch-1T1/challenge.js"></script>'],
  ["a short page named like a wall", 200, {}, "<title>Client Challenge</title><p>Win a client by Friday.</p>"],
  ["an article that quotes walls", 200, {}, '<pre>&lt;script id="anubis_challenge"&gt; window._cf_chl_opt = 1</pre>'],
  ["an essay with a wall's title", 200, {}, `<title>Are you a robot?</title>${PROSE}`],
  ["an article titled like a wall", 200, {}, `<title>Request Rejected</title><p>Find the support ID.</p>${PROSE}`],
])("%s is no wall", (_, status, headers, body) => {
  expect(wallOf(status, headers, body)).toBeNull();
});
