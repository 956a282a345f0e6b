import type { Suggestion } from "../../contract/checks.ts";
import type { LocalRepair } from "../files/types.ts";

/** Where a link has several suggestions, the living page beats its twin, and both beat a copy. */
export const WEB_KINDS: Suggestion["kind"][] = ["moved", "rewritten", "https", "archive"];
const LOCAL_KINDS: LocalRepair["kind"][] = ["letter-case", "moved-file", "renamed-heading"];

export const FIX_KINDS = [...LOCAL_KINDS, ...WEB_KINDS];
export type FixKind = (typeof FIX_KINDS)[number];
