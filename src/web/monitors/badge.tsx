import type { JSX } from "hono/jsx/jsx-runtime";
import type { MonitorSummary } from "../../contract/monitors.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";
import { STATE_TONES } from "./wording.ts";

/** White text has a contrast of at least 4.5 on each. */
const COLOURS: Record<Verdict, string> = {
  ok: "#17804f",
  broken: "#c42b38",
  blocked: "#966000",
  unknown: "#6646b4",
  skipped: "#6b7080",
};
const NAME = "links";
const HEIGHT = 20;
const PADDING = 7;
/** Verdana's average at this size. `textLength` makes any font fit it. */
const CHARACTER_WIDTH = 6.2;

export function Badge({ label, state }: MonitorSummary): JSX.Element {
  const [left, right] = [widthOf(NAME), widthOf(label)];
  const title = `${NAME}: ${label}`;
  return (
    <svg xmlns="http://www.w3.org/2000/svg" width={left + right} height={HEIGHT} role="img" aria-label={title}>
      <title>{title}</title>
      <clipPath id="corners">
        <rect width={left + right} height={HEIGHT} rx="3" />
      </clipPath>
      <g clip-path="url(#corners)" font-family="Verdana, DejaVu Sans, sans-serif" font-size="11">
        <Half x={0} text={NAME} colour="#3b4050" />
        <Half x={left} text={label} colour={COLOURS[STATE_TONES[state]]} />
      </g>
    </svg>
  );
}

function widthOf(text: string): number {
  return Math.round(text.length * CHARACTER_WIDTH) + 2 * PADDING;
}

function Half({ x, text, colour }: { x: number; text: string; colour: string }): JSX.Element {
  return (
    <>
      <rect x={x} width={widthOf(text)} height={HEIGHT} fill={colour} />
      <text x={x + PADDING} y="14" fill="#fff" textLength={widthOf(text) - 2 * PADDING}>
        {text}
      </text>
    </>
  );
}
