import { field, listField, readFields, textField } from "../config/fields.ts";
import type { FileTree } from "../tree/file-tree.ts";
import { dirname } from "../tree/paths.ts";
import type { Site } from "./site.ts";

export interface Redirect {
  from: string;
  to: string;
}

/** The rules by which Netlify, Cloudflare Pages or Vercel sends a reader on from a path that has no file. */
export function hostRedirectsOf(tree: FileTree, { config, routes }: Site): Redirect[] {
  const listed = routes.findBuilt("/_redirects");
  const folders = config
    ? [dirname(config), dirname(dirname(config)), tree.repositoryOf(config) ?? dirname(config)]
    : [];
  const lists = [...(listed?.kind === "file" ? [listed.file] : []), ...folders.map((folder) => `${folder}/_redirects`)];
  const rules = [
    ...lists.flatMap((file) => tree.textOf(file).split("\n")).map((line) => line.trim().split(/\s+/)),
    ...[...new Set(folders)].flatMap((folder) => {
      const vercel = readFields(tree, `${folder}/vercel.json`);
      return [
        ...listField(readFields(tree, `${folder}/netlify.toml`), "redirects").map((rule) =>
          ["from", "to", "status"].map((key) => textField(rule, key)),
        ),
        ...[...listField(vercel, "redirects"), ...listField(vercel, "rewrites")]
          .filter((rule) => !field(rule, "has"))
          .map((rule) => ["source", "destination"].map((key) => textField(rule, key))),
      ];
    }),
  ];
  // A rule that sends every path to one page is an error page or an app's shell.
  const isCatchAll = (from: string, to: string): boolean =>
    /^\/(\*|:\w+\*|\(\.\*\))$/.test(from) && !/:[a-z]|\$1/i.test(to);
  return rules.flatMap(([from, to, status = "301"]) =>
    from?.startsWith("/") && to && /^[23]/.test(status) && !isCatchAll(from, to) ? [{ from, to }] : [],
  );
}
