/**
 * Matches the whole of `text` against a pattern in which `*` stands for any run of characters, and returns what
 * each `*` took, or null. Each takes as little as it can, so the text is read once, with no backtracking.
 */
export function matchWildcards(pattern: string, text: string): string[] | null {
  const [prefix = "", ...literals] = pattern.split("*");
  const suffix = literals.pop();
  if (suffix === undefined) return pattern === text ? [] : null;

  const end = text.length - suffix.length;
  if (end < prefix.length || !text.startsWith(prefix) || !text.endsWith(suffix)) return null;

  const captures: string[] = [];
  let position = prefix.length;
  for (const literal of literals) {
    const found = text.indexOf(literal, position);
    if (found < 0 || found + literal.length > end) return null;
    captures.push(text.slice(position, found));
    position = found + literal.length;
  }
  return [...captures, text.slice(position, end)];
}
