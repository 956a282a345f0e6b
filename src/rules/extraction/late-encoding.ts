import { TextDecoder } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import { type Tag, TagReader } from "./tag-reader.ts";

const IN_HEAD = new Set("html head meta title base link style script noscript object".split(" "));
const STEP_BYTES = 4096;

/**
 * The encoding that a `meta` tag declares anywhere in a page's head. The standard's prescan ends after 1,024 bytes,
 * but a browser that meets the tag later, say below a long style sheet, obeys it all the same.
 */
export function findLateEncoding(start: Uint8Array): string | null {
  let encoding: string | null = null;
  let isOver = false;
  const reader = new TagReader(
    {
      attributeNames: new Set(["charset", "http-equiv", "content"]),
      open: (tag) => {
        if (!isOver && tag.name === "meta") encoding = declaredBy(tag);
        isOver ||= encoding !== null || !IN_HEAD.has(tag.name);
      },
      close: () => {},
      text: () => {},
      wantsText: () => false,
      isInForeignContent: () => false,
    },
    { isXhtml: false },
  );
  // Markup is ASCII in every encoding that can be declared this way.
  const decoder = new TextDecoder("latin1");
  for (let at = 0; at < start.length && !isOver; at += STEP_BYTES) {
    reader.write(decoder.decode(start.subarray(at, at + STEP_BYTES)));
  }
  return encoding;
}

/** The prescan knows the rules for such a tag, so it is shown this one alone. */
function declaredBy({ attributes }: Tag): string | null {
  const written = [...attributes].map(([name, { value }]) => `${name}="${value.replaceAll('"', "'")}"`);
  return sniffEncoding(new TextEncoder().encode(`<meta ${written.join(" ")}>`), { defaultEncoding: null });
}
