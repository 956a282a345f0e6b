import * as fc from "fast-check";
import { expect, test } from "vitest";
import { mailboxOf, TypedMailAddress } from "../../src/mail/address.ts";
import { queueMail } from "../../src/mail/outbox.ts";
import { quote } from "../../src/mail/quote.ts";

test.each([
  [" Ann@Example.ORG\r\n", "Ann@example.org"],
  ["Ann Lee <ann@example.org>", "ann@example.org"],
  ["mailto:ann+links@example.org", "ann+links@example.org"],
  ["ann@bücher.example", "ann@xn--bcher-kva.example"],
])("%j is the address %s", (typed, address) => {
  expect(TypedMailAddress.parse(typed)).toBe(address);
});

test.each(["", "ann", "ann@example", "a@b.org, c@d.org", "a@b.org\r\nBcc: c@d.org", `${"a".repeat(250)}@b.org`])(
  "%j is no address",
  (typed) => {
    expect(TypedMailAddress.safeParse(typed).success).toBe(false);
  },
);

test("spellings of one inbox are one mailbox", () => {
  expect(mailboxOf("Ann+a+b@Example.org")).toBe(mailboxOf("ann@example.org"));
  expect(mailboxOf("a.nn@googlemail.com")).toBe(mailboxOf("ann@gmail.com"));
  expect(mailboxOf("a.nn@example.org")).not.toBe(mailboxOf("ann@example.org"));
});

test("neither recipient nor subject can add a header", () => {
  const db: any = {};
  expect(() => queueMail(db, { to: "a@b.org\nBcc: c@d.org", subject: "", text: "" })).toThrow("one bare address");
  const { params } = queueMail(db, { to: "a@b.org", subject: "Hi\r\nBcc: c@d.org\u0085", text: "" }).toSQL();
  expect(params).toContain("Hi Bcc: c@d.org");
});

test("every quoted line is marked and short, and no word is lost", async () => {
  const parts = fc.oneof(
    fc.constantFrom("\n", "\r", "\u2028", "\u0085", "\u202e", "\x1b", " "),
    fc.string({ maxLength: 200, size: "max" }),
  );
  await fc.assert(
    fc.property(fc.array(parts), (pieces) => {
      const text = pieces.join("");
      const lines = quote(text).split("\n");
      for (const line of lines) expect(line).toMatch(/^>(?: [ -~\ufffd]{1,72})?$/);
      const visible = (some: string) => some.replace(/[^!-~]/g, "");
      expect(visible(lines.map((line) => line.slice(1)).join(""))).toBe(visible(text));
    }),
    { seed: 5 },
  );
});
