export const EXIT = {
  clean: 0,
  /** Links with a verdict that fails the run. */
  problems: 1,
  /** Bad usage, our own fault, or a check that was cut short: CI must not take this for a pass. */
  notChecked: 2,
} as const;
