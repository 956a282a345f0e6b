import { unpacked } from "./unpack.ts";

/** The runtime's default reader gives 4 KB at a time, which costs four times as much CPU. */
export const PIECE_BYTES = 64 * 1024;

export interface ReadingTerms {
  deadline: AbortSignal;
  /** Waits until the decoded body may be read up to this length. */
  admit?(bytes: number): Promise<void>;
}

/** A reply's decoded body. It ends early instead of throwing, and says afterwards how it ended. */
export class Body {
  ending: "unread" | "whole" | "too-large" | "too-slow" | "broken" = "unread";
  readonly #source: AsyncGenerator<Uint8Array>;
  /** What `peek` has read and `chunks` has not yet given. */
  #held: Uint8Array = new Uint8Array();

  /** `encoding` is the Content-Encoding of a body that the runtime has left packed. */
  constructor(stream: ReadableStream<Uint8Array> | null, terms: ReadingTerms, encoding: string | null = null) {
    this.#source = this.#untilItEnds(unpacked(chunksOf(stream), encoding), terms);
  }

  /** The first `length` bytes, or all if there are fewer. They stay to be read. */
  async peek(length: number): Promise<Uint8Array> {
    const parts = this.#held.length > 0 ? [this.#held] : [];
    for (let size = this.#held.length; size < length; ) {
      const { value } = await this.#source.next();
      if (!value) break;
      parts.push(value);
      size += value.length;
    }
    this.#held = parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
    return this.#held.subarray(0, length);
  }

  async *chunks(maxBytes = Number.POSITIVE_INFINITY): AsyncGenerator<Uint8Array> {
    let chunk: Uint8Array | undefined = this.#held;
    this.#held = new Uint8Array();
    for (let room = maxBytes; chunk; chunk = (await this.#source.next()).value) {
      if (chunk.length > 0) yield chunk.subarray(0, room);
      room -= chunk.length;
      if (room < 0) {
        this.ending = "too-large";
        return;
      }
    }
  }

  async bytes(maxBytes: number): Promise<Uint8Array> {
    return new Uint8Array(Buffer.concat(await Array.fromAsync(this.chunks(maxBytes))));
  }

  async *#untilItEnds(
    chunks: AsyncIterable<Uint8Array>,
    { deadline, admit }: ReadingTerms,
  ): AsyncGenerator<Uint8Array> {
    try {
      let [length, admitted] = [0, PIECE_BYTES];
      await admit?.(admitted);
      for await (const chunk of chunks) {
        length += chunk.length;
        if (length > admitted) {
          admitted = Math.max(length, admitted + PIECE_BYTES);
          await admit?.(admitted);
        }
        yield chunk;
      }
      this.ending = "whole";
    } catch {
      this.ending = deadline.aborted ? "too-slow" : "broken";
    }
  }
}

async function* chunksOf(stream: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
  if (!stream) return;
  const reader = stream.getReader({ mode: "byob" });
  for (let buffer = new ArrayBuffer(PIECE_BYTES); ; ) {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    buffer = value.buffer;
    yield value.slice();
  }
}
