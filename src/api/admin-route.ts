// What the operator's routes have in common.
import { z } from "zod";
import { FOR_ADMIN } from "./auth.ts";
import { TypedHost } from "./do-not-crawl.ts";
import { cursorParameter, limitParameter } from "./paging.ts";

export const FOR_OPERATOR = { ...FOR_ADMIN, tags: ["Operator"] };

export const limit = limitParameter(500);

/** For a list in order of creation. */
export const timeCursor = cursorParameter(z.tuple([z.number(), z.string()]));

export const HostParams = z.object({ host: TypedHost });
export const HostWithNote = z.strictObject({ host: TypedHost, note: z.string().trim().max(500).optional() });
