import { parseAddress, withoutWww } from "./address.ts";

/** Files that hold no links. They get a status request, and are not counted as pages. */
const LEAF_FILE =
  /\.(?:a?png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|woff2?|ttf|otf|eot|m?js|map|json|webmanifest|wasm|mp[34]|m4[av]|og[gv]|web[am]|wav|mov|avi|pdf|epub|docx?|xlsx?|pptx?|od[tsp]|csv|txt|zip|t?gz|bz2|xz|zst|7z|rar|tar|iso|dmg|exe|msi|deb|rpm|apk|jar|whl)$/i;

/** Whether `url` is on the same site as `start`: its host, with or without `www`, on the same port. */
export function isSameSite(url: string, start: string): boolean {
  const [one, other] = [parseAddress(url), parseAddress(start)];
  if (!one || !other) return false;
  return withoutWww(one.host) === withoutWww(other.host) && new URL(url).port === new URL(start).port;
}

export function kindOfFile(url: string): "leaf" | "stylesheet" | "page" {
  const { pathname } = new URL(url);
  // A wiki's `File:Map.png` is a page about a file, and so is a code host's `/blob/main/map.png`.
  if (/:|\/(?:blob|tree)\//.test(pathname)) return "page";
  if (LEAF_FILE.test(pathname)) return "leaf";
  return /\.css$/i.test(pathname) ? "stylesheet" : "page";
}
