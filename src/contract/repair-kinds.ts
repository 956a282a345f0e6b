// Apart from the schemas, so that the command can name these without loading zod.

/** These take requests of their own, so a check makes them only when asked to. */
export const SUGGESTED_ON_REQUEST = ["https", "archive", "rewritten"] as const;
export type RepairKind = (typeof SUGGESTED_ON_REQUEST)[number];
