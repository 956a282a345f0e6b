import { writeCsv } from "./csv.ts";
import { writeJson } from "./json.ts";
import { writeJunit } from "./junit.ts";
import { writeMarkdown } from "./markdown.ts";
import type { Report } from "./report.ts";

interface Format {
  mediaType: string;
  extension: string;
  /** The report in pieces, so that none has to be held whole. */
  write(report: Report): AsyncIterable<string>;
}

/** The formats of exports and of the command. */
export const FORMATS = {
  csv: { mediaType: "text/csv", extension: "csv", write: writeCsv },
  json: { mediaType: "application/json", extension: "json", write: writeJson },
  junit: { mediaType: "application/xml", extension: "xml", write: writeJunit },
  markdown: { mediaType: "text/markdown", extension: "md", write: writeMarkdown },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];
