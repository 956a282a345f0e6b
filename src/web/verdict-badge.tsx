import type { JSX } from "hono/jsx/jsx-runtime";
import type { Verdict } from "../rules/verdict/reasons.ts";

export const VERDICT_NAMES: Record<Verdict, string> = {
  broken: "Broken",
  unknown: "Unknown",
  blocked: "Blocked",
  skipped: "Skipped",
  ok: "OK",
};

export function VerdictBadge({ verdict }: { verdict: Verdict }): JSX.Element {
  return <span class={`badge ${verdict}`}>{VERDICT_NAMES[verdict]}</span>;
}
