import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isFragmentMissing } from "../../src/rules/verdict/fragments.ts";

const anchors = new Set(["intro", "a:b", "50%", "a%20b", "café", "user-content-usage"]);
const isMissing = (fragment: string) => isFragmentMissing(`https://site.test/${fragment}`, (name) => anchors.has(name));

test.each([
  ...["", "#", "#top", "#TOP", "#intro", "#a%3Ab", "#50%", "#a%20b", "#caf%C3%A9", "#caf%E9"],
  ...["#:~:text=tides", "#intro:~:text=tides", "#/users/3", "#!about", "#inbox/42", "#page=4", "#0"],
  ...["#usage", "#Usage", "#L10", "#L10-L20", "#issuecomment-12", "#readme"],
])("%s is not missing", (fragment) => expect(isMissing(fragment)).toBe(false));

test.each(["#tides", "#Intro", "#tides:~:text=a", "#topics", "#100%", "#section-2.1", "#Lake"])(
  "%s is missing",
  (fragment) => expect(isMissing(fragment)).toBe(true),
);

test("a link to an anchor is never missing, whether it is encoded or not", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.boolean(), (name, isEncoded) => {
      fc.pre(!name.includes(":~:") && (isEncoded || !/%|\s$/.test(name)));
      const { href } = new URL(`https://site.test/#${isEncoded ? encodeURIComponent(name) : name}`);
      expect(isFragmentMissing(href, (asked) => asked === name)).toBe(false);
    }),
    { seed: 1 },
  );
});
