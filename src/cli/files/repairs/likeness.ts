import leven from "leven";

/** Whether `written` looks like a slip of the finger for `known`. Another number is no slip: `step-3` is not `step-2`. */
export function isMisspelling(written: string, known: string): boolean {
  if (Math.abs(written.length - known.length) > 2) return false;
  // Two letters that have changed places are one slip, but two edits.
  const isShuffled = written.length > 3 && [...written].sort().join() === [...known].sort().join();
  const most = isShuffled ? 2 : Math.min(2, Math.floor(Math.max(written.length, known.length) / 4));
  if (written.replace(/\D/g, "") !== known.replace(/\D/g, "")) return false;
  return leven(written, known, { maxDistance: most + 1 }) <= most;
}

/** Whether one id is the other with words added, as `rates` and `rates-and-fees` are. */
export function sharesWords(one: string, other: string): boolean {
  const [fewer, more] = [one, other]
    .map(
      (id) =>
        new Set(
          id
            .toLowerCase()
            .split(/[-_.]+/)
            .filter(Boolean),
        ),
    )
    .sort((a, b) => a.size - b.size);
  return Boolean(fewer && more && fewer.size > 0 && fewer.size * 3 >= more.size && fewer.isSubsetOf(more));
}

/** Whether one id is the other with words added at its end. A number there is more likely another section. */
export function sharesStart(one: string, other: string): boolean {
  const [shorter, longer] = one.length < other.length ? [one, other] : [other, one];
  return longer.startsWith(shorter) && /^[-_]+\D/.test(longer.slice(shorter.length));
}

export function closestTo(written: string, candidates: string[]): string | undefined {
  const distances = candidates.map((candidate) => leven(written, candidate));
  return candidates[distances.indexOf(Math.min(...distances))];
}
