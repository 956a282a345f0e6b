export type FileKind = "html" | "markdown" | "rst";

/** How a local file's links are read, by its name. Null for any other kind of file. */
export function fileKind(path: string): FileKind | null {
  if (/\.(md|mdx|markdown|mdown|mkd|mkdn)$/i.test(path)) return "markdown";
  if (/\.(x?html|htm)$/i.test(path)) return "html";
  return /\.(rst|rest)$/i.test(path) ? "rst" : null;
}

const UNREAD_FORMATS: [RegExp, string][] = [
  [/\.(adoc|asciidoc)$/i, "AsciiDoc"],
  [/\.ipynb$/i, "Jupyter notebooks"],
  [/\.(qmd|rmd)$/i, "Quarto or R Markdown"],
  [/\.mdoc$/i, "Markdoc"],
  [/\.org$/i, "Org"],
  [/\.textile$/i, "Textile"],
];

/** The name of a format that holds links which we cannot read. */
export function unreadFormatOf(path: string): string | undefined {
  return UNREAD_FORMATS.find(([pattern]) => pattern.test(path))?.[1];
}
