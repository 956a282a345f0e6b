/** The same numbers between 0 and 1 for the same seed. */
export function seeded(seed: number) {
  let state = seed;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  // The first number of a small seed is always small.
  next();
  return next;
}
