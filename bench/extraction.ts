/**
 * Reads 15 MB pages of awkward shapes, ten at once, and prints the speed and the most heap that stayed in use.
 * How to run it is in docs/performance.md.
 */
import { readDocument } from "../src/rules/extraction/read-document.ts";
import { LIMITS } from "../src/rules/limits.ts";

const AT_ONCE = 10;
const CHUNK_LENGTH = 64 * 1024;
const prose = "The tide came in — and went out again. ".repeat(19);

const SHAPES: Record<string, { start?: string; unit: (n: number) => string }> = {
  "article, 1,000 links": {
    unit: (n) => `<p>${prose}${n % 20 ? "" : `<a href="/notes/tide-${n}">Note ${n}</a>`}</p>\n`,
  },
  "19,000 links and ids": {
    unit: (n) => `<p id="paragraph-${n}">${prose}<a href="/notes/the-tide-${n}">A note on tide ${n}</a></p>\n`,
  },
  "500 links, repeated": { unit: (n) => `<a href="/notes/tide-${n % 500}">A note on the tide</a>\n` },
  "only ids": { unit: (n) => `<i id="anchor-number-${n}"></i>` },
  "endless nesting": { unit: () => "<div><nav></b>" },
  "one data: attribute": { start: '<img src="data:,', unit: () => "A".repeat(1000) },
  "one attribute of entities": { start: '<img src="', unit: () => "&amp;".repeat(200) },
  "one tag": { start: "<a ", unit: (n) => `a${n}=1 ` },
  "one comment": { start: "<!--", unit: () => "\n".repeat(1000) },
  "one style element": { start: "<style>", unit: (n) => `.rule-${n}{color:#123;margin:0 auto}\n` },
  "one CSS data: URL": { start: "<style>a{b:url(data:,", unit: () => "A".repeat(1000) },
  "style attributes": { unit: (n) => `<p style="color:rgb(1,2,3);background:url(/${n % 9}.png)">` },
};

function heapMb(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

for (const [name, { start = "", unit }] of Object.entries(SHAPES)) {
  if (!name.includes(process.env.SHAPE ?? "")) continue;
  const units = [start];
  for (let length = 0; length < LIMITS.pageBytes; ) length += units[units.push(unit(units.length)) - 1]?.length ?? 0;
  const page = Buffer.from(units.splice(0).join("")).subarray(0, LIMITS.pageBytes);
  const read = (onChunk: (at: number) => void): Promise<unknown> => {
    async function* body(): AsyncGenerator<Uint8Array> {
      for (let at = 0; at < page.length; at += CHUNK_LENGTH) {
        onChunk(at);
        yield page.subarray(at, at + CHUNK_LENGTH);
      }
    }
    return readDocument(body(), { url: "https://site.test/", contentType: "text/html" });
  };

  const startedMs = performance.now();
  await read(() => {});
  const seconds = (performance.now() - startedMs) / 1000;

  const beforeMb = heapMb();
  let peakMb = 0;
  const sample = (at: number): void => {
    if (at === page.length - CHUNK_LENGTH) peakMb = Math.max(peakMb, heapMb() - beforeMb);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, () => read(sample)));
  console.log(
    `${name.padEnd(28)}${seconds.toFixed(2).padStart(6)} s a page${peakMb.toFixed(0).padStart(6)} MB for ten`,
  );
}
