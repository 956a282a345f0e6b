/** A reply's decoded body. It ends early instead of throwing, and says afterwards how it ended. */
export class Body {
  ending: "unread" | "whole" | "too-large" | "too-slow" | "broken" = "unread";
  readonly #stream: ReadableStream<Uint8Array> | null;
  readonly #deadline: AbortSignal;

  constructor(stream: ReadableStream<Uint8Array> | null, deadline: AbortSignal) {
    this.#stream = stream;
    this.#deadline = deadline;
  }

  async *chunks(maxBytes = Number.POSITIVE_INFINITY): AsyncGenerator<Uint8Array> {
    let room = maxBytes;
    try {
      for await (const chunk of this.#stream ?? []) {
        yield chunk.subarray(0, room);
        room -= chunk.length;
        if (room < 0) break;
      }
      this.ending = room < 0 ? "too-large" : "whole";
    } catch {
      this.ending = this.#deadline.aborted ? "too-slow" : "broken";
    }
  }

  async bytes(maxBytes: number): Promise<Uint8Array> {
    return new Blob(await Array.fromAsync(this.chunks(maxBytes))).bytes();
  }
}
