import { fromTyped, parseAddress } from "./address/address.ts";
import { decoderFor, encodingOf } from "./extraction/decode.ts";

/** Its message says what to do. */
export class UnreadableList extends Error {}

interface Row {
  line: number;
  cells: string[];
}

const URL_HEADING = /^(url|link|href|address)s?$/i;
const COMMENT = /(^|\s)#(\s.*)?$|^#.*/s;

/** One URL a line, or a column of a table. Whatever stands above the first URL is its title. */
export function readListedUrls(bytes: Uint8Array, name: string): { url: string; line: number; written: string }[] {
  const text = unfenced(decoderFor(encodingOf(bytes, "text")).decode(bytes).replace(/\r\n?/g, "\n"));
  if (text.includes("\0"))
    throw new UnreadableList(`${name} is not a text file. Save it as CSV or plain text, in UTF-8.`);
  const rows = splitRows(text, findSeparator(text, name));
  const column = findUrlColumn(rows);
  const entries = rows
    .map(({ line, cells }) => ({ line, typed: (cells[column] ?? "").replace(COMMENT, "").trim() }))
    .filter(({ typed }) => typed !== "");
  const first = entries.findIndex(({ typed }) => isMeantAsUrl(typed));
  if (first < 0) throw new UnreadableList(`${name} holds no URLs. Give one a line.`);
  return entries.slice(first).map(({ line, typed }) => {
    if (typed.includes("\ufffd")) throw new UnreadableList(`${name}:${line} is not UTF-8. Save the file as UTF-8.`);
    return { url: fromTyped(typed), line, written: typed };
  });
}

/** Drops a Markdown fence that was pasted with the list, and the prose around it. Every line keeps its number. */
function unfenced(text: string): string {
  const lines = text.split("\n");
  const [first, last] = [lines.findIndex(isFence), lines.findLastIndex(isFence)];
  const isRemark = (line: string, index: number): boolean =>
    first < last && (index < first || index > last) && !isMeantAsUrl(line);
  return lines.map((line, index) => (isFence(line) || isRemark(line, index) ? "" : line)).join("\n");
}

function isFence(line: string): boolean {
  return /^\s*(`{3,}|~{3,})[\w ]*$/.test(line);
}

function isMeantAsUrl(typed: string): boolean {
  return /^([a-z][a-z\d+.-]*:\/|(mailto|tel):)/i.test(fromTyped(typed));
}

/** A URL may hold commas and semicolons, so they separate cells only in what is plainly a table. */
function findSeparator(text: string, name: string): string | null {
  const hasTabs = text.split("\n").some((line) => line.replace(COMMENT, "").trim().includes("\t"));
  const readings = (hasTabs ? ["\t", ";", ","] : [";", ","]).map((separator) => {
    const rows = splitRows(text, separator).filter(({ cells }) => !cells[0]?.startsWith("#"));
    const withUrls = rows.filter(({ cells }) => cells.some(isMeantAsUrl));
    const above = rows.filter(({ line }) => line < (withUrls[0]?.line ?? Number.POSITIVE_INFINITY));
    return {
      separator,
      hasHeading: above.some(({ cells }) => cells.length > 1 && cells.some((cell) => URL_HEADING.test(cell))),
      isEven: withUrls.length > 0 && withUrls.every(({ cells }) => cells.length > 1),
    };
  });
  const table =
    readings.find(({ hasHeading }) => hasHeading) ?? readings.find(({ isEven }) => isEven && /\.csv$/i.test(name));
  return table?.separator ?? (hasTabs ? "\t" : null);
}

function splitRows(text: string, separator: string | null): Row[] {
  if (separator === null) return text.split("\n").map((line, index) => ({ line: index + 1, cells: [line.trim()] }));
  const cell = new RegExp(`(?: *"((?:[^"]|"")*)" *|([^${separator}\\n]*))(${separator}|\\n)`, "g");
  const rows: Row[] = [];
  let row: Row = { line: 1, cells: [] };
  let line = 1;
  for (const [whole, quoted, bare = "", end] of `${text}\n`.matchAll(cell)) {
    row.cells.push((quoted?.replaceAll('""', '"') ?? bare).trim());
    line += whole.split("\n").length - 1;
    if (end !== "\n") continue;
    rows.push(row);
    row = { line, cells: [] };
  }
  return rows;
}

/** The column with a heading such as `url`, or else the first that holds a web address. */
function findUrlColumn(rows: Row[]): number {
  const isAddress = (cell: string): boolean => /\p{L}/u.test(cell) && parseAddress(fromTyped(cell)) !== null;
  for (const { cells } of rows) {
    const column = Math.max(
      cells.findIndex((cell) => URL_HEADING.test(cell)),
      cells.findIndex(isAddress),
    );
    if (column >= 0) return column;
  }
  return 0;
}
