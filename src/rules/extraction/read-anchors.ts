import { decodeHTMLAttribute } from "entities/decode";
import { type Anchors, toAnchors } from "../verdict/anchor-hashes.ts";
import { AnchorScanner } from "./anchor-scanner.ts";
import { decoderFor } from "./decode.ts";

/** Gathers a page's anchors as its bytes pass. */
export class AnchorReader {
  readonly #scanner = new AnchorScanner();
  readonly #encoding: string;
  /** The scanner needs markup to be ASCII, so a page in UTF-16 is turned into UTF-8 first. */
  readonly #wide: ReturnType<typeof decoderFor> | null;

  constructor(encoding: string) {
    this.#wide = encoding.startsWith("UTF-16") ? decoderFor(encoding) : null;
    this.#encoding = this.#wide ? "UTF-8" : encoding;
  }

  write(bytes: Uint8Array): void {
    this.#scanner.write(this.#wide ? new TextEncoder().encode(this.#wide.decode(bytes, { stream: true })) : bytes);
  }

  /** Those found so far, or null when a missing one would prove nothing. */
  anchors(): Anchors | null {
    const { ids, scripted, controls, isReliable } = this.#scanner;
    if (!isReliable) return null;
    const decoder = decoderFor(this.#encoding);
    const names = decodeHTMLAttribute(decoder.decode(ids.bytes));
    return toAnchors(names, decoder.decode(scripted.bytes) + decoder.decode(controls));
  }
}
