import { expect, test } from "vitest";
import { Body } from "../../src/probe/body.ts";
import { readBody } from "../../src/probe/readers.ts";

const PROSE = "<p>Harbour notes on tides, moorings and the winter ferry timetable.</p>";
const ARTICLE = `<title>Log</title><h1 id=first>Log</h1>${PROSE.repeat(30_000)}<p id=last>`;

/** Reads a page that arrives 8 KB at a time, and says how much of it was taken. */
async function read(reader, page: string, fragments?: string[]) {
  const bytes = Buffer.from(page);
  let taken = 0;
  const stream = new ReadableStream({
    type: "bytes",
    pull(controller) {
      if (taken < bytes.length) controller.enqueue(Uint8Array.from(bytes.subarray(taken, taken + 8192)));
      else {
        controller.close();
        controller.byobRequest?.respond(0);
      }
      taken += 8192;
    },
  });
  const about = { url: "https://a.test/log", contentType: "text/html", fragments };
  const { reading } = await readBody(reader, new Body(stream, { deadline: new AbortController().signal }), about);
  return { ...reading, kilobytes: taken / 1024 };
}

test("an article is cleared by its first 16 KB", async () => {
  expect(await read("signs", ARTICLE)).toMatchObject({ deadSign: null, kilobytes: 16 });
});

test("an error page is found below a long style sheet", async () => {
  const page = `<style>${"a{}".repeat(50_000)}</style><h1>Page not found</h1>`;
  expect(await read("signs", page)).toMatchObject({ deadSign: { reason: "error-page" } });
});

test("a long page is read until its fragments are found, and else to its end", async () => {
  expect(await read("anchors", ARTICLE, ["#first"])).toMatchObject({ anchors: { isPartial: true }, kilobytes: 512 });
  expect((await read("anchors", ARTICLE, ["#first", "#last"])).anchors.names).toBe("first\nlast\n");
});

test("a reading is plain data", async () => {
  const reading = await read("links", "<p id=a><a href=/b>");
  expect(structuredClone(reading)).toEqual(reading);
});
