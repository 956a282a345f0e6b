/** How a local file's links are read, by its name. Null for a file that is neither HTML nor Markdown. */
export function fileKind(path: string): "html" | "markdown" | null {
  if (/\.(x?html|htm)$/i.test(path)) return "html";
  return /\.(md|markdown|mdown|mkd)$/i.test(path) ? "markdown" : null;
}
