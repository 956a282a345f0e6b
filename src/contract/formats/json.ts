import type { Report } from "./report.ts";

/** The summary's fields and `links`, one link a line. */
export async function* writeJson({ summary, links, excused }: Report): AsyncGenerator<string> {
  yield `${JSON.stringify(summary).slice(0, -1)},"links":[`;
  let separator = "\n";
  for await (const link of links) {
    yield separator + JSON.stringify(excused?.has(link.url) ? { ...link, inBaseline: true } : link);
    separator = ",\n";
  }
  yield "\n]}\n";
}
