const CHUNK_LENGTH = 64 * 1024;

/** A file that is written only as fast as it is taken. */
export function toDownload(pieces: AsyncIterable<string>, file: { mediaType: string; name: string }): Response {
  return new Response(toStream(pieces[Symbol.asyncIterator]()), {
    headers: {
      "content-type": `${file.mediaType}; charset=utf-8`,
      "content-disposition": `attachment; filename="${file.name}"`,
      "x-content-type-options": "nosniff",
    },
  });
}

function toStream(pieces: AsyncIterator<string>): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  return new ReadableStream({
    async pull(controller) {
      let chunk = "";
      let piece: IteratorResult<string>;
      do {
        piece = await pieces.next();
        if (!piece.done) chunk += piece.value;
      } while (!piece.done && chunk.length < CHUNK_LENGTH);
      controller.enqueue(encoder.encode(chunk));
      if (piece.done) controller.close();
    },
  });
}
