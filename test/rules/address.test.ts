import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { domainOf, fromTyped, hasQuery, hostOf, parseAddress } from "../../src/rules/address/address.ts";
import { isExcluded } from "../../src/rules/address/excludes.ts";
import { findAddressFault } from "../../src/rules/address/guard.ts";
import { isInScope, isListed } from "../../src/rules/address/scopes.ts";

const faultOf = (url, ownMachine = []) => findAddressFault(url, ownMachine)?.reason ?? null;

describe("an address as typed", () => {
  test.for([
    ["example.com/page", "https://example.com/page"],
    ["  WWW.Example.COM ", "https://www.example.com/"],
    ["<http://example.com/a b>", "http://example.com/a%20b"],
    ['"example.com"', "https://example.com/"],
    ["//example.com/a", "https://example.com/a"],
    ["bücher.example/ä", "https://xn--bcher-kva.example/%C3%A4"],
    ["localhost:3000/docs", "http://localhost:3000/docs"],
    ["example.com:8080", "http://example.com:8080/"],
    ["example.com:443", "https://example.com/"],
    ["mailto:post@example.com", "mailto:post@example.com"],
    [" not an address ", "not an address"],
  ])("%j is %s", ([typed, url]) => expect(fromTyped(typed)).toBe(url));

  test("is the same when it is read again", async () => {
    const typed = fc.webUrl({ withFragments: true, withQueryParameters: true });
    await fc.assert(
      fc.property(typed, (url) => void expect(fromTyped(fromTyped(url))).toBe(fromTyped(url))),
      { seed: 1 },
    );
  });
});

test("every spelling of a host keeps one pace", async () => {
  const spelling = fc.tuple(fc.constantFrom("http", "HTTPS"), fc.mixedCase(fc.constant("bücher.example")));
  await fc.assert(
    fc.property(spelling, fc.constantFrom("", "."), fc.constantFrom("", ":8080"), ([scheme, host], dot, port) => {
      expect(hostOf(`${scheme}://${host}${dot}${port}/`)).toBe("xn--bcher-kva.example");
    }),
    { seed: 1 },
  );
});

test("what is requested has no credentials and no fragment", () => {
  expect(parseAddress("http://ada:secret@a.test/b?c#d")?.href).toBe("http://a.test/b?c");
  expect([hasQuery("http://a.test/?"), hasQuery("http://a.test/#?")]).toEqual([true, false]);
});

test.for([
  ["a.b.example.co.uk", "example.co.uk"],
  ["ada.github.io", "github.io"],
  ["93.184.215.14", "93.184.215.14"],
])("%s is under the ceiling of %s", ([host, domain]) => expect(domainOf(host)).toBe(domain));

describe("the guard", () => {
  test("refuses a private IPv4 address in any spelling", async () => {
    const byte = fc.nat(255);
    const start = fc.oneof(
      fc.tuple(fc.constantFrom(0, 10, 127), byte),
      fc.tuple(fc.constant(172), fc.integer({ min: 16, max: 31 })),
      fc.tuple(fc.constant(100), fc.integer({ min: 64, max: 127 })),
      fc.constantFrom([192, 168], [169, 254]),
    );
    await fc.assert(
      fc.property(start, byte, byte, ([a, b], c, d) => {
        const bytes = [a, b, c, d];
        const number = bytes.reduce((sum, one) => sum * 256 + one);
        const halves = `${(number >>> 16).toString(16)}:${(number & 0xffff).toString(16)}`;
        const spellings = [
          bytes.join("."),
          `${bytes.join(".")}.`,
          `${number}`,
          `0x${number.toString(16)}`,
          bytes.map((one) => `0${one.toString(8)}`).join("."),
          `${a}.${number % 2 ** 24}`,
          `public.example@${bytes.join(".")}`,
          ...["::ffff:", "::", "64:ff9b::"].map((prefix) => `[${prefix}${halves}]`),
          `[2002:${halves}::1]`,
        ];
        for (const host of spellings) expect([host, faultOf(`http://${host}/`)]).toEqual([host, "private-address"]);
      }),
      { seed: 1 },
    );
  });

  test.for([
    ["http://[fe80::1]/", "private-address"],
    ["http://[fd12::1]/", "private-address"],
    ["http://db.INTERNAL./", "private-address"],
    ["http://router.home.arpa/", "private-address"],
    ["http://93.184.215.14/", null],
    ["http://[2606:2800:21f:cb07::1]/", null],
    ["http://local.example/", null],
    ["http://under_score.example/", null],
    ["http://a.example:25/", "unsupported"],
    ["ftp://a.example/", "unsupported"],
    ["htps://a.example/", "invalid-url"],
    ["http://https://a.example/", "invalid-url"],
    ["http://a..example/", "invalid-url"],
    [`http://a.example/${"x".repeat(8192)}`, "over-limit"],
  ])("judges case %#", ([url, reason]) => expect(faultOf(url)).toBe(reason));

  test("lets through only the loopback host that was named", () => {
    expect(faultOf("http://localhost:3000/", ["localhost:3000"])).toBeNull();
    expect(faultOf("http://localhost:3001/", ["localhost:3000"])).toBe("private-address");
    expect(faultOf("http://127.0.0.1:3000/", ["localhost:3000"])).toBe("private-address");
    expect(faultOf("http://10.0.0.1/", ["10.0.0.1"])).toBe("private-address");
  });

  test("never throws", async () => {
    const text = fc.string({ unit: "binary" });
    await fc.assert(
      fc.property(fc.constantFrom("", "http://", "http://["), text, (start, rest) => {
        expect([null, "invalid-url", "private-address", "unsupported"]).toContain(faultOf(start + rest));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

test("an exclude pattern is plain text in any case, with * for anything", () => {
  const url = "https://Shop.example/cart?id=1";
  expect(["shop.example", "/CART?", "https://*/cart"].map((one) => isExcluded(url, [one]))).toEqual([true, true, true]);
  expect(["shop.e.ample", "cart*shop"].map((one) => isExcluded(url, [one]))).toEqual([false, false]);
});

test("a scope or a listing ends at a label's edge", () => {
  const hosts = ["example.org", "a.example.org", "badexample.org", "b.a.example.org"];
  expect(hosts.map((host) => isInScope(host, ["example.org"]))).toEqual([true, false, false, false]);
  expect(hosts.map((host) => isInScope(host, [".example.org"]))).toEqual([true, true, false, true]);
  const listings = { listed: ["example.org"], spared: ["a.example.org"] };
  expect(hosts.map((host) => isListed(host, listings))).toEqual([true, false, false, true]);
});
