/**
 * A small project. A link labelled "live N" works in the site that its generator builds, and one labelled "dead N"
 * does not. "refused N" is dead too, but stops the real build, so its line is left out there.
 */
export interface Case {
  name: string;
  generator: "MkDocs" | "Docusaurus" | "VitePress" | "Hugo" | "Jekyll" | "mdBook" | "Sphinx";
  /** What a user would name. */
  target: string;
  /** The path at which the site is published. */
  base?: string;
  files: Record<string, string>;
}

export function labelsOf({ files }: Case): string[] {
  return (
    Object.values(files)
      .join("\n")
      .match(/\b(live|dead|refused) \d+/g) ?? []
  );
}

export const front = (...fields: string[]) => `---\n${fields.map((field) => `${field}\n`).join("")}---\n`;
export const lines = (...parts: string[]) => `${parts.join("\n\n")}\n`;
