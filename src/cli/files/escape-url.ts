import type { LocalReference } from "./formats/scan.ts";

/** A URL that GFM takes whole without angle brackets: no bracket, entity, emphasis or closing punctuation. */
const SAFE_BARE = /^https?:\/\/[a-z\d][a-z\d.-]*(:\d+)?\/([^()[\];*~_]|(?<=[a-z\d])_(?=[a-z\d]))*(?<=[a-z\d/=#-])$/i;
const PAIRED_PARENTHESES = /^[^()]*(\([^()]*\)[^()]*)*$/;

const percentEncoded = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/**
 * An http(s) URL in nothing but the characters that RFC 3986 allows, which are the same in every encoding and
 * need the least escaping. Null for anything else.
 */
export function plainUrl(url: string): string | null {
  const href = URL.parse(url)?.href;
  return href && /^https?:/.test(href) ? href.replace(/["\\^`{|}]/g, percentEncoded) : null;
}

/** How to write a `plainUrl` in the place of `reference`. */
export function escapeUrl(url: string, { syntax, quote }: LocalReference): string {
  const escaped = forSyntax(url, syntax);
  if (quote === null) return escaped;
  const special = quote === '"' ? /&/g : quote === "'" ? /[&']/g : /[&'=]/g;
  return escaped.replace(special, (character) => (character === "&" ? "&amp;" : `&#${character.charCodeAt(0)};`));
}

/** The URL that is read back after `escapeUrl`. Two syntaxes have no escapes but the URL's own. */
export function spellingFor(url: string, syntax: LocalReference["syntax"]): string {
  if (syntax === "srcset") return url.replace(/,$/, percentEncoded);
  return syntax === "refresh" ? url.replace(/'/g, percentEncoded) : url;
}

function forSyntax(url: string, syntax: LocalReference["syntax"]): string {
  switch (syntax) {
    case "css":
      return url.replace(/[()']/g, "\\$&");
    case "destination": {
      const withoutEntities = url.replace(/&(?=#?\w+;)/g, "&amp;");
      return PAIRED_PARENTHESES.test(url) ? withoutEntities : withoutEntities.replace(/[()]/g, "\\$&");
    }
    case "bare":
      return SAFE_BARE.test(url) ? url : `<${url}>`;
    default:
      return spellingFor(url, syntax);
  }
}
