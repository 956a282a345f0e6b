/** Several times the highest page id of any Wikimedia wiki. A set of ids up to here takes 64 MB. */
export const MOST_PAGE_ID = 2 ** 29 - 1;

/** A set of page ids at one bit an id, so that its memory doesn't depend on how many rows or links named them. */
export class PageSet {
  /** Its length is a power of two. */
  bits: Uint8Array;

  constructor(bits: Uint8Array = new Uint8Array(1)) {
    this.bits = bits;
  }

  get size(): number {
    let size = 0;
    for (let byte of this.bits) for (; byte !== 0; byte &= byte - 1) size++;
    return size;
  }

  add(id: number): void {
    if (!(id >= 0 && id <= MOST_PAGE_ID)) throw new Error(`Page ids go up to ${MOST_PAGE_ID}, and ${id} is not one.`);
    if (id >>> 3 >= this.bits.length) {
      const larger = new Uint8Array(2 ** (32 - Math.clz32(id >>> 3)));
      larger.set(this.bits);
      this.bits = larger;
    }
    this.bits[id >>> 3] = (this.bits[id >>> 3] ?? 0) | (1 << (id & 7));
  }

  /**
   * The ids in an order that `seed` decides. It walks a permutation of all possible ids and passes over the absent
   * ones, so no list is held, and a walk goes on from any id's `next`.
   */
  *shuffled(seed: number, from = 0): Generator<{ id: number; next: number }> {
    const { bits } = this;
    const range = bits.length * 8;
    for (let step = from; step < range; step++) {
      const id = permuted(step, range, seed);
      if ((bits[id >>> 3] ?? 0) & (1 << (id & 7))) yield { id, next: step + 1 };
    }
  }
}

/** Adding, multiplying by an odd number and folding the high bits down are each one-to-one below a power of two. */
function permuted(step: number, range: number, seed: number): number {
  const half = (32 - Math.clz32(range)) >>> 1;
  let value = step;
  for (let round = 0; round < 4; round++) {
    value = Math.imul(value + (seed >>> (8 * round)), 0x9e3779b1) & (range - 1);
    value ^= value >>> half;
  }
  return value;
}
