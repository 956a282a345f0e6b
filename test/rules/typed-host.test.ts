import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readTypedHost } from "../../src/rules/address/typed-host.ts";

test.each([
  ["example.org", "example.org"],
  ["  Example.ORG.\r\n", "example.org"],
  ["\uFEFFexample.org", "example.org"],
  ["HTTPS://user:secret@www.example.org:8443/a page?x=1#top", "www.example.org"],
  ["<https://example.org/>", "example.org"],
  ["http:/example.org", "example.org"],
  ["//example.org/a", "example.org"],
  ["ftp://files.example.org", "files.example.org"],
  ["example.org:25", "example.org"],
  ["example.org/@someone", "example.org"],
  ["*.example.org", "example.org"],
  [".example.org", "example.org"],
  ["https://*.example.org/*", "example.org"],
  ["BÜCHER。example", "xn--bcher-kva.example"],
  ["someone.github.io", "someone.github.io"],
  ["bbc.co.uk", "bbc.co.uk"],
  ["www.ck", "www.ck"],
  ["shop.testweb", "shop.testweb"],
  ["httpstat.us", "httpstat.us"],
])("%j is %s", (text, host) => {
  expect(readTypedHost(text)).toEqual({ host });
});

test.each([
  ["public suffix", ["com", "*.COM.", "co.uk", "https://github.io/", "sch.uk", "kent.sch.uk", "ck", "рф"]],
  ["IP address", ["93.184.215.14", "http://[::1]:8080/", "0x7f.1", "2130706433"]],
  ["public internet", ["localhost:3000", "printer.local", "intranet", "testweb"]],
  ["e-mail address", ["someone@gmail.com", "mailto:someone@gmail.com"]],
  ["not a host name", ["a.org b.org", "a.org\nb.org", "a.org/\nb.org", "a.org,b.org", "a..org", "a.*.org", "<b>.org"]],
  ["not a host name", ["https://", ".", "..", "javascript:alert(1)", `${"a".repeat(64)}.org`]],
  ["Give the site's host name", ["", "  "]],
])("refuses with the cause: %s", (cause, texts) => {
  for (const text of texts) expect(readTypedHost(text), text).toEqual({ fault: expect.stringContaining(cause) });
});

test("what comes out is a plain name that reads as itself", async () => {
  const texts = fc.oneof(
    fc.webUrl(),
    fc.domain(),
    fc.string(),
    fc.string({ unit: "binary" }).map((s) => `${s}.org`),
  );
  await fc.assert(
    fc.property(texts, (text) => {
      const read = readTypedHost(text);
      if ("fault" in read) return;
      expect(read.host).toMatch(/^[a-z\d_-]+(\.[a-z\d_-]+)+$/);
      expect(readTypedHost(read.host)).toEqual(read);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
