import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chooseLinks } from "../../src/free-checks/choose-links.ts";

const PAGE = "https://page.test/";
const ROLES = ["content", "navigation", "asset"] as const;

const url = fc.oneof(
  fc.nat(9).map((site) => `https://site${site}.test/`),
  fc.tuple(fc.nat(9), fc.nat(9)).map(([site, part]) => `https://site${site}.test/#${part}`),
  fc.nat(9).map((part) => `${PAGE}#${part}`),
  fc.nat(9).map((name) => `mailto:${name}@page.test`),
);
const link = fc.record({ url, role: fc.constantFrom(...ROLES), sources: fc.constant([]), sourceCount: fc.constant(0) });
const pages = fc.uniqueArray(link, { selector: (one) => one.url, maxLength: 40, size: "max" });
const sitesOf = (links) => new Set(links.flatMap(({ url }) => /site\d/.exec(url) ?? []));

test("every place is filled, with as many different addresses as fit, and the article's come first", async () => {
  await fc.assert(
    fc.property(pages, fc.integer({ min: 1, max: 15 }), (links, most) => {
      const chosen = chooseLinks(links, PAGE, most);
      expect(new Set(chosen).size).toBe(Math.min(most, links.length));
      expect(sitesOf(chosen).size).toBe(Math.min(most, sitesOf(links).size));
      const inArticle = (some) => sitesOf(some.filter(({ role }) => role === "content")).size;
      expect(inArticle(chosen)).toBe(Math.min(most, inArticle(links)));
    }),
    { seed: 3 },
  );
});
