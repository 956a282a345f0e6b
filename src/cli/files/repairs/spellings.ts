import type { Link, Site } from "../generators/site.ts";
import { dirname, extname, relative, upFrom, withoutExtension } from "../tree/paths.ts";

/** The path in an address, after any origin or template at its start, or inside a shortcode or tag. */
const PATH =
  /^(https?:\/\/[^/]+|\{\{\s*site\.\w+\s*\}\}|\{[{%][<%]?\s*(?:\w+\s+["']?|["']))?([^?#"'{}]*?)((?:[?#"']|\s+[%>]\}|$).*)/s;

/**
 * The ways in which a link to the file could be written in place of this one, those most like it first. Which of them
 * work is for the caller to try, so that nothing here needs to know a generator's rules.
 */
export function spellingsOf(link: Link, file: string, { routes }: Site, base: string): string[] {
  const [, head = "", path = "", tail = ""] = PATH.exec(link.written) ?? [];
  const fromFolder = (folder: string, target: string): string =>
    relative(folder, target) + (target.endsWith("/") ? "/" : "");
  const [route, here] = [routes.routeOf(file), routes.routeOf(link.page)];
  const fromTops = upFrom(dirname(file)).map((top) => `/${relative(top, file)}`);
  const absolute = [...(route === undefined ? [] : [base + route.slice(1), route]), ...fromTops];
  const relatives = [
    fromFolder(dirname(link.file), file),
    ...(route && here ? [fromFolder(dirname(`${here}x`), route)] : []),
  ];
  const stems = path.startsWith("/") ? absolute : [...relatives, ...(head ? fromTops.map((one) => one.slice(1)) : [])];
  const endings = stems.flatMap((one) => {
    const bare = withoutExtension(one.replace(/\/$/, ""));
    const folder = bare.replace(/(^|\/)(_?index|README)$/, "");
    return [one, folder, `${folder}/`, bare, `${bare}.html`, `${bare}.md`];
  });
  const isAlike = (one: string): boolean =>
    extname(one).toLowerCase() === extname(path).toLowerCase() && one.endsWith("/") === path.endsWith("/");
  return [...new Set([...endings.filter(isAlike), ...endings])]
    .filter((one) => one !== "" && one.startsWith("/") === path.startsWith("/"))
    .map((one) => (path.startsWith("./") && !one.startsWith(".") ? `./${one}` : one))
    .map((one) => head + (link.names === "address" && !head.startsWith("{") ? encoded(one, path) : one) + tail);
}

/** Letters of other scripts stay readable, unless the author had them encoded. */
function encoded(path: string, before: string): string {
  return path.replace(/%[89a-f]/i.test(before) ? /[%#?\s]|[^\0-\x7f]+/g : /[%#?\s]/g, encodeURIComponent);
}
