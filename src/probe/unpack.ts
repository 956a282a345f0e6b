/**
 * Undoes a Content-Encoding as browsers do. The runtime's own decoding knows no `deflate`, and takes a wrong
 * checksum or bytes after the end of a gzip stream for a broken body.
 */
import { pipeline, Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createInflate, createInflateRaw, createZstdDecompress } from "node:zlib";

const OPTIONS = { chunkSize: 64 * 1024 };
/** Room for a gzip header with a file name in it. */
const START_BYTES = 512;

/** How to unpack a body that starts with these bytes, and how many of them to leave out. Null if it is not packed. */
type Unpacker = (start: Buffer) => [inflater: Transform, skipped: number] | null;

// As bare deflate, a gzip stream ends before its checksum.
const gunzip: Unpacker = (start) =>
  start[0] === 0x1f && start[1] === 0x8b ? [createInflateRaw(OPTIONS), gzipHeaderLength(start)] : null;

const UNPACKERS = new Map<string, Unpacker>([
  ["gzip", gunzip],
  ["x-gzip", gunzip],
  // The standard asks for zlib's wrapper, and many servers leave it out.
  ["deflate", ([first = 0]) => [(first & 0x0f) === 8 ? createInflate(OPTIONS) : createInflateRaw(OPTIONS), 0]],
  ["br", () => [createBrotliDecompress(OPTIONS), 0]],
  ["zstd", () => [createZstdDecompress(OPTIONS), 0]],
]);

/** Throws where the body is damaged. A name that is no encoding, such as `utf-8` or `none`, changes nothing. */
export function unpacked(chunks: AsyncGenerator<Uint8Array>, encoding: string | null): AsyncGenerator<Uint8Array> {
  const unpackers = (encoding ?? "").split(",", 3).flatMap((name) => UNPACKERS.get(name.trim().toLowerCase()) ?? []);
  return unpackers.reduceRight(unpack, chunks);
}

async function* unpack(chunks: AsyncGenerator<Uint8Array>, unpacker: Unpacker): AsyncGenerator<Uint8Array> {
  let start = Buffer.alloc(0);
  while (start.length < START_BYTES) {
    const { value } = await chunks.next();
    if (!value) break;
    start = Buffer.concat([start, value]);
  }
  const [inflater, skipped] = (start.length > 0 && unpacker(start)) || [];
  const packed = (async function* () {
    yield start.subarray(skipped);
    yield* chunks;
  })();
  // An error of either stream comes out of the last one.
  yield* inflater ? pipeline(Readable.from(packed, { objectMode: false }), inflater, () => {}) : packed;
}

/** https://www.rfc-editor.org/rfc/rfc1952#section-2.3 */
function gzipHeaderLength(start: Buffer): number {
  const flags = start[3] ?? 0;
  let length = 10;
  if (flags & 4) length += 2 + start.readUInt16LE(length);
  for (const text of [8, 16]) if (flags & text) length = start.indexOf(0, length) + 1;
  return flags & 2 ? length + 2 : length;
}
