/** Reads a MySQL dump of MediaWiki's `externallinks` table as it streams by. */

import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";

/** Far longer than any row, or any statement but an INSERT. */
const MOST_PENDING_CHARACTERS = 2 ** 20;
const TABLE = "`?\\w*externallinks`?";
const STATEMENT = new RegExp(
  `^CREATE TABLE (?:IF NOT EXISTS )?${TABLE} \\(([^;]*);|^(?:INSERT|REPLACE)(?: IGNORE)? INTO ${TABLE} (?:\\(([^)]*)\\) )?VALUES`,
  "m",
);
const VALUE = String.raw`(?:_binary )?'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'|[\w.-]+`;
/** The address was in `el_to` until MediaWiki 1.40. Since then its scheme and host are in `el_to_domain_index`. */
const ADDRESS_COLUMNS = ["el_to", "el_to_domain_index"];
const WEB_ADDRESS = /^(?:_binary )?'(?:https?:|\/\/)|^0x(?:68747470|2f2f)/i;

/** Calls `onPage` with the page id of each row that holds a web address. */
export async function readDump(path: string, onPage: (id: number) => void): Promise<void> {
  const reader = new DumpReader(onPage);
  const read = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
    // Addresses are stored as bytes, which need not be UTF-8.
    for await (const chunk of chunks) reader.write(chunk.toString("latin1"));
    reader.end();
  };
  try {
    if (/\.gz$/i.test(path)) await pipeline(createReadStream(path), createGunzip({ chunkSize: 2 ** 16 }), read);
    else await pipeline(createReadStream(path), read);
  } catch (cause) {
    throw new Error(`Can't read the dump ${path}: ${(cause as Error).message}`, { cause });
  }
}

export class DumpReader {
  private pending = "";
  private row: Row | undefined;
  private isInInsert = false;
  private readonly onPage: (id: number) => void;

  constructor(onPage: (id: number) => void) {
    this.onPage = onPage;
  }

  write(text: string): void {
    this.pending += text;
    while (this.isInInsert ? this.readRows() : this.readStatement());
    if (this.pending.length <= MOST_PENDING_CHARACTERS) return;
    if (this.isInInsert) this.failAtRow();
    this.pending = this.pending.slice(-MOST_PENDING_CHARACTERS / 16);
  }

  end(): void {
    if (this.isInInsert) this.failAtRow();
    if (!this.row) throw new Error("it holds no externallinks table.");
  }

  /** Returns whether one was found. */
  private readStatement(): boolean {
    const match = STATEMENT.exec(this.pending);
    if (!match) return false;
    const [statement, definition, list] = match;
    const columns = definition?.match(/(?<=^\s*`?)el_\w+/gm) ?? list?.match(/\w+/g);
    if (columns) this.row = rowOf(columns);
    this.isInInsert = definition === undefined;
    this.pending = this.pending.slice(match.index + statement.length);
    return true;
  }

  /** Returns whether the INSERT has ended. */
  private readRows(): boolean {
    if (!this.row) throw new Error("it does not name the table's columns.");
    const { pattern, page, addresses } = this.row;
    let offset = 0;
    while (this.isInInsert) {
      pattern.lastIndex = offset;
      const values = pattern.exec(this.pending);
      if (!values) break;
      offset = pattern.lastIndex;
      if (addresses.some((group) => WEB_ADDRESS.test(values[group] ?? ""))) this.onPage(Number(values[page]));
      this.isInInsert = values.at(-1) === ",";
    }
    this.pending = this.pending.slice(offset);
    return !this.isInInsert;
  }

  private failAtRow(): never {
    throw new Error(`it is cut short or damaged at ${JSON.stringify(this.pending.slice(0, 60))}.`);
  }
}

/** A pattern for one row, and which of its groups hold what. */
interface Row {
  pattern: RegExp;
  page: number;
  addresses: number[];
}

function rowOf(columns: string[]): Row {
  const groupOf = (column: string): number => columns.indexOf(column) + 1;
  const page = groupOf("el_from");
  const addresses = ADDRESS_COLUMNS.map(groupOf).filter((group) => group > 0);
  if (page === 0 || addresses.length === 0) throw new Error(`its columns are unknown: ${columns.join(", ")}.`);
  const values = columns.map(() => `(${VALUE})`).join(", ?");
  return { pattern: new RegExp(`\\s*\\(${values}\\)\\s*([,;])`, "y"), page, addresses };
}
