import { isNearlyIdentical } from "../src/repairs/similarity.ts";

export interface SimilarityRow {
  pages: string;
  isNearlyIdentical: boolean;
  medianMs: number;
}

const RUNS = 5;

/** Times the 99.9% test on pairs of pages of one size, from the usual case to the worst. */
export function measureSimilarity(pageBytes = 1_000_000): SimilarityRow[] {
  const limit = Math.floor(pageBytes / 1000);
  const page = makePage(pageBytes, 1);
  const rows = repeat("<tr><td>0</td></tr>\n", pageBytes);
  const blanks = repeat(" ", pageBytes);
  const pairs: [string, Uint8Array, Uint8Array][] = [
    ["Differ at both ends", page, page.with(0, 1).with(-1, 1)],
    ["Edits all through, at the limit", page, edit(page, limit)],
    ["Edits all through, one over the limit", page, edit(page, limit + 1)],
    ["Wholly different", page, makePage(pageBytes, 2)],
    ["One table row repeated, one edit over the limit", rows, edit(rows, limit + 1)],
    ["One byte repeated, one edit over the limit", blanks, edit(blanks, limit + 1)],
  ];
  return pairs.map(([pages, a, b]) => {
    const timesMs = Array.from({ length: RUNS }, () => {
      const startMs = performance.now();
      isNearlyIdentical(a, b);
      return performance.now() - startMs;
    }).sort((x, y) => x - y);
    return { pages, isNearlyIdentical: isNearlyIdentical(a, b), medianMs: Number(timesMs[RUNS >> 1]?.toFixed(1)) };
  });
}

function makePage(bytes: number, seed: number): Uint8Array {
  let state = seed;
  let html = "";
  while (html.length < bytes) {
    state = (state * 48_271) % 2_147_483_647;
    html += `<li><a href="/notes/${state.toString(36)}">Note ${state % 9973}</a></li>\n`;
  }
  return new TextEncoder().encode(html.slice(0, bytes));
}

function repeat(text: string, bytes: number): Uint8Array {
  return new TextEncoder().encode("".padEnd(bytes, text));
}

/** Puts in a byte that the page lacks, so that the distance is exactly `count`. */
function edit(page: Uint8Array, count: number): Uint8Array {
  const copy = page.slice();
  for (let index = 0; index < count; index++) copy[Math.floor((index * page.length) / count)] = 1;
  return copy;
}
