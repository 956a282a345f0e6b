const PARTS: Record<string, string> = {
  "**/": "(?:.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
  "{": "(?:",
  "}": ")",
  ",": "|",
};

/**
 * Matches the relative paths that one of the globs names, and all below them. Node's `matchesGlob` compiles its
 * pattern anew for every path, and lacks the `*` of Ruby and Python.
 */
export function globPattern(globs: readonly string[], star?: "* crosses folders"): RegExp {
  const sources = globs.map((glob) => {
    const hasChoices = /^[^{}]*(\{[^{}]*\}[^{}]*)+$/.test(glob);
    return glob.replace(/^\.?\/|\/$/g, "").replace(/\*\*\/?|\[!?[\w.]+\]|[^\w/]/gu, (part) => {
      if (part.length > 2 && part.startsWith("[")) return part.replace("[!", "[^");
      if (part === "*" && star) return ".*";
      return (hasChoices || !"{,}".includes(part) ? PARTS[part] : undefined) ?? RegExp.escape(part);
    });
  });
  return new RegExp(`^(?:${sources.join("|") || "(?!)"})(?:/|$)`);
}
