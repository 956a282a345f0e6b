import type { JSX } from "hono/jsx/jsx-runtime";

/** Our own text, in which backticks mark code. */
export function Prose({ text = "" }: { text?: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}
