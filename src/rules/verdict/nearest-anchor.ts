import leven from "leven";

/** A suggestion that differs in more than this share of its letters would be a guess. */
const MOST_CHANGE = 1 / 3;
const SHORTEST_PART = 4;

/**
 * The name that a missing fragment most likely meant, or null. `names` are a page's ids, and `isAnchor` also knows
 * those of which only a hash is left.
 */
export function findNearestAnchor(
  missing: string,
  names: string[],
  isAnchor: (name: string) => boolean,
): string | null {
  const wanted = lettersOf(missing);
  if (wanted === "") return null;
  let best: { name: string | null; distance: number } = { name: null, distance: wanted.length * MOST_CHANGE };
  // Comparing is slow, and a page may have thousands of ids. One that is near has the same start or the same end.
  const words = wordsOf(missing.toLowerCase());
  const ends = [words[0]?.slice(0, 3) ?? "", words.at(-1)?.slice(-3) ?? ""];
  const likely = names.filter((id) => ends.some((end) => id.toLowerCase().includes(end)));
  for (const id of [...respellingsOf(missing).filter(isAnchor), ...likely]) {
    const name = id.replace(/^user-content-/, "");
    const distance = distanceBetween(wanted, lettersOf(name), best.distance);
    if (distance < best.distance || (distance === best.distance && best.name === null)) best = { name, distance };
  }
  return best.name;
}

/** What a change of site generator makes of a heading's id. */
function respellingsOf(name: string): string[] {
  const words = wordsOf(name);
  const joined = [name, ...["-", "_", ""].map((gap) => words.join(gap)), name.replace(/[-_]\d$/, "")];
  return joined.flatMap((each) => [each, each.toLowerCase()]);
}

function distanceBetween(wanted: string, other: string, most: number): number {
  // `#step-7` is not a misspelt `#step-1`.
  const [digits, otherDigits] = [wanted, other].map((text) => text.replace(/\D/g, ""));
  if (digits && otherDigits && digits !== otherDigits) return Number.POSITIVE_INFINITY;
  const [short = "", long = ""] = wanted.length < other.length ? [wanted, other] : [other, wanted];
  const gap = long.length - short.length;
  // A heading that was made longer or shorter, as from "Install" to "Installation".
  const isPart = short.length >= SHORTEST_PART && gap <= 1.5 * short.length;
  if (isPart && (long.startsWith(short) || long.endsWith(short)))
    return (wanted.length * MOST_CHANGE * gap) / long.length;
  return gap > most ? Number.POSITIVE_INFINITY : leven(wanted, other, { maxDistance: Math.floor(most) + 1 });
}

function wordsOf(name: string): string[] {
  return name.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function lettersOf(name: string): string {
  return name
    .slice(0, 200)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
