/** Two pages are the same when at most one byte in this many must change. */
const BYTES_PER_EDIT = 1000;
const WORD_BYTES = 4;

/**
 * Whether the Levenshtein distance is at most 0.1% of the longer length. Both are counted in bytes, so that no
 * encoding has to be guessed; bodies under 1,000 bytes must be equal.
 */
export function isNearlyIdentical(a: Uint8Array, b: Uint8Array): boolean {
  return isWithinDistance(a, b, Math.floor(Math.max(a.length, b.length) / BYTES_PER_EDIT));
}

/**
 * Whether at most `max` insertions, deletions and substitutions turn `a` into `b`. Exact, by diagonal transition
 * (Ukkonen, 1985): about `length + max²` steps, `length × max` at worst, and memory in proportion to `max`.
 */
export function isWithinDistance(a: Uint8Array, b: Uint8Array, max: number): boolean {
  // Diagonal d pairs a[i] with b[i + d], and the ends of both meet on this one.
  const goal = b.length - a.length;
  const limit = Math.floor(max);
  if (Math.abs(goal) > limit) return false;
  if (limit >= Math.max(a.length, b.length)) return true;

  const viewA = new DataView(a.buffer, a.byteOffset, a.length);
  const viewB = new DataView(b.buffer, b.byteOffset, b.length);
  // How far into `a` each diagonal has come with the edits so far. One edit on from -1 is the start.
  const reach = new Int32Array(2 * limit + 3).fill(-1);
  const middle = limit + 1;

  for (let edits = 0; edits <= limit; edits++) {
    // Leave out the diagonals from which the remaining edits can't get back to the goal.
    const first = Math.max(-edits, goal - (limit - edits), -a.length);
    const last = Math.min(edits, goal + (limit - edits), b.length);
    let left = reach[middle + first - 1] as number;
    for (let diagonal = first; diagonal <= last; diagonal++) {
      const here = reach[middle + diagonal] as number;
      const right = reach[middle + diagonal + 1] as number;
      const end = Math.min(a.length, b.length - diagonal);
      const start = Math.min(Math.max(left, here + 1, right + 1), end);
      reach[middle + diagonal] = skipMatches(viewA, viewB, diagonal, start, end);
      left = here;
    }
    if (reach[middle + goal] === a.length) return true;
  }
  return false;
}

/** The first position from `start` at which the two differ along a diagonal, or `end`. */
function skipMatches(a: DataView, b: DataView, diagonal: number, start: number, end: number): number {
  let position = start;
  while (position + WORD_BYTES <= end && a.getInt32(position, true) === b.getInt32(position + diagonal, true)) {
    position += WORD_BYTES;
  }
  while (position < end && a.getUint8(position) === b.getUint8(position + diagonal)) position++;
  return position;
}
