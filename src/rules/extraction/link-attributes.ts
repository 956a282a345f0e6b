/** Which attributes hold a URL that a browser follows or loads, and how it is written there. */
import { CssScanner } from "./css-scanner.ts";
import type { WrittenUrl } from "./reference.ts";
import type { Tag } from "./tag-reader.ts";

export interface LinkAttribute {
  name: string;
  syntax: WrittenUrl["syntax"];
  /** `followed` by a reader, `loaded` by the page, or `related` to it, as its next page or its feed is. */
  use: "followed" | "loaded" | "related";
}

const followed = (name: string): LinkAttribute => ({ name, syntax: "url", use: "followed" });
const loaded = (name: string, syntax: WrittenUrl["syntax"] = "url"): LinkAttribute => ({ name, syntax, use: "loaded" });
const each = (names: string, ...attributes: LinkAttribute[]): [string, LinkAttribute[]][] =>
  names.split(" ").map((name) => [name, attributes]);

const IN_HTML = new Map([
  ...each("a area", followed("href")),
  ...each("img image source", loaded("src"), loaded("srcset", "srcset")),
  ...each("script audio track embed iframe frame", loaded("src")),
  ...each("video", loaded("src"), loaded("poster")),
  ...each("object", loaded("data")),
  ...each("body table thead tbody tfoot tr td th", loaded("background")),
]);
const LOADED_IN_SVG = new Set(["image", "use", "script", "feimage"]);

// Other relations name an origin (preconnect), a vocabulary (profile) or an endpoint that takes POSTs (pingback).
const LOADED_RELATION =
  /(^|\s)(stylesheet|([\w-]+-)?icon(-precomposed)?|apple-touch-startup-image|image_src|manifest|(module)?preload|prefetch)(\s|$)/;
const RELATED_RELATION =
  /(^|\s)(canonical|alternate|amphtml|shortlink|prerender|next|prev|previous|first|last|up|home|index|contents|search|help|author|me|license|copyright|privacy-policy|terms-of-service)(\s|$)/;
const SOCIAL_MEDIA = /^(og:(image|video|audio)(:url|:secure_url)?|twitter:image(:src)?)$/;

export const STYLE_ATTRIBUTE = loaded("style", "css");

/** Every attribute that `linkAttributesOf` looks at or returns. */
export const LINK_ATTRIBUTE_NAMES = [
  ...[...IN_HTML.values()].flat().map(({ name }) => name),
  ..."xlink:href imagesrcset rel type http-equiv property name content srcdoc style".split(" "),
];

export function keywordOf(tag: Tag, attribute: string): string {
  return tag.attributes.get(attribute)?.value.trim().toLowerCase() ?? "";
}

export function linkAttributesOf(tag: Tag, isForeign: boolean): LinkAttribute[] {
  if (isForeign) return inSvg(tag);
  switch (tag.name) {
    case "link": {
      const relations = keywordOf(tag, "rel");
      if (LOADED_RELATION.test(relations)) return [loaded("href"), loaded("imagesrcset", "srcset")];
      return RELATED_RELATION.test(relations) ? [{ name: "href", syntax: "url", use: "related" }] : [];
    }
    case "meta":
      if (keywordOf(tag, "http-equiv") === "refresh") return [{ name: "content", syntax: "refresh", use: "followed" }];
      return ["property", "name"].some((key) => SOCIAL_MEDIA.test(keywordOf(tag, key))) ? [loaded("content")] : [];
    case "input":
      return keywordOf(tag, "type") === "image" ? [loaded("src")] : [];
    case "iframe":
      return tag.attributes.has("srcdoc") ? [] : [loaded("src")];
    default:
      return IN_HTML.get(tag.name) ?? [];
  }
}

function inSvg(tag: Tag): LinkAttribute[] {
  const name = tag.attributes.has("href") ? "href" : "xlink:href";
  if (tag.name === "a") return [followed(name)];
  // `#icon` loads nothing, and its sprite is often put into the page by a script.
  return LOADED_IN_SVG.has(tag.name) && !keywordOf(tag, name).startsWith("#") ? [loaded(name)] : [];
}

export function urlsIn(value: string, syntax: WrittenUrl["syntax"]): WrittenUrl[] {
  switch (syntax) {
    case "url":
      return [{ written: value, start: 0, end: value.length, syntax }];
    case "srcset":
      return urlsInSrcset(value);
    case "refresh":
      return urlsInRefresh(value);
    case "css": {
      const urls: WrittenUrl[] = [];
      if (!value.includes("(")) return urls;
      const scanner = new CssScanner((url) => urls.push(url));
      scanner.write(value);
      scanner.end();
      return urls;
    }
  }
}

/** https://html.spec.whatwg.org/#parse-a-srcset-attribute. The libraries for it don't say where a URL stands. */
function urlsInSrcset(value: string): WrittenUrl[] {
  const urls: WrittenUrl[] = [];
  const candidate = /[^\t\n\f\r ,][^\t\n\f\r ]*/g;
  const descriptors = /[^,(]*(\([^)]*\)?[^,(]*)*/y;
  for (let match = candidate.exec(value); match; match = candidate.exec(value)) {
    let end = candidate.lastIndex;
    while (value[end - 1] === ",") end--;
    urls.push({ written: value.slice(match.index, end), start: match.index, end, syntax: "srcset" });
    if (end < candidate.lastIndex) continue;
    descriptors.lastIndex = end;
    descriptors.test(value);
    candidate.lastIndex = descriptors.lastIndex;
  }
  return urls;
}

/** https://html.spec.whatwg.org/#shared-declarative-refresh-steps */
function urlsInRefresh(value: string): WrittenUrl[] {
  const opening = /^\s*[\d.]+(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(["']?)/i.exec(value);
  if (!opening) return [];
  const start = opening[0].length;
  const closing = opening[1] ? value.indexOf(opening[1], start) : -1;
  const end = closing < 0 ? value.length : closing;
  return [{ written: value.slice(start, end), start, end, syntax: "refresh" }];
}
