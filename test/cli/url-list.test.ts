import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseUrlList } from "../../src/cli/check/url-list.ts";

const [A, B] = ["https://a.test/1,2", "https://b.test/%C3%A9#part"];
const read = (content: string | Buffer, name = "list.txt") =>
  parseUrlList(Buffer.from(content), name).map(({ url, sources }) => [sources[0]?.line, url]);

test.each([
  ["bare and quoted", `a.test/1,2\n "${B}" `, 1, 2],
  ["a BOM, CRLF and blank rows", `\ufeff${A}\r\n \r\n${B}\r\n\r\n`, 1, 3],
  ["UTF-16", Buffer.from(`\ufeff${A}\nhttps://b.test/é#part`, "utf16le"), 1, 2],
  ["a title and comments", `Links: January, 2026\n# old\n${A}  # map\n#${A}\n${B}`, 3, 5],
  ["one column", `url\n"${A}"\n${B}`, 2, 3],
  ["a first column", `URL,Note\n"${A}","two\nlines"\n,\n${B},x`, 2, 5],
  ["semicolons and a title", `Our links;\n;\nName;Link\nnotes.pdf;${A}\nB;${B}`, 4, 5],
  ["a tab in a cell", `Name,URL\nOne\ttwo,"${A}"\nB,${B}`, 2, 3],
  ["notes after some", `${A}\tThe map\n${B}`, 1, 2],
  ["a Markdown fence", `Here they are:\n\`\`\`csv\nurl,note\n"${A}",x\n${B},y\n\`\`\`\nThat is all.`, 4, 5],
  ["a fence that is not closed", `~~~\n${A}\n${B}`, 2, 3],
  ["tabs", `1.5\t${A}\n2\t${B}`, 1, 2],
])("%s", (_, content, lineA, lineB) => {
  expect(read(content)).toEqual([
    [lineA, A],
    [lineB, B],
  ]);
});

test("without a heading, commas separate cells only in a .csv file", () => {
  expect(read(A)).toEqual([[1, A]]);
  expect(read(`${A},link`)).toEqual([[1, `${A},link`]]);
  expect(read("https://a.test/,Home", "list.csv")).toEqual([[1, "https://a.test/"]]);
});

test.each([
  ["Just words\n", "list.txt holds no URLs"],
  [Buffer.from("PK\x03\x04\0\0"), "not a text file"],
  [Buffer.from("\nhttps://a.test/é", "latin1"), "list.txt:2 is not UTF-8"],
])("what cannot be read is refused: %#", (content, message) => expect(() => read(content)).toThrow(message));

test("the URLs of any table come back", async () => {
  const url = fc.webUrl({ withQueryParameters: true }).map((text) => new URL(text).href);
  const note = fc.string({ unit: fc.constantFrom("a", " ", '"', ",", ";", "\n", "\t", "#") });
  await fc.assert(
    fc.property(fc.array(fc.tuple(url, note), { minLength: 1 }), fc.constantFrom(",", ";", "\t"), (rows, delimiter) => {
      const table = stringify([["url", "note"], ...rows], { delimiter });
      expect(read(table).map(([, found]) => found)).toEqual(rows.map(([given]) => given));
    }),
    { seed: 1 },
  );
});
