/** Short enough that a mail program has no need to fold a line, which would leave its rest unmarked. */
const LINE = /.{1,72}(?:\s+|$)|.{1,72}/gu;

/** Someone else's words for a plain-text mail, marked on every line so that none can pass for ours. */
export function quote(text: string): string {
  return text
    .split(/\r\n|[\n\r\p{Zl}\p{Zp}]/u)
    .map((line) => line.replaceAll("\t", " ").replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd"))
    .flatMap((line) => line.match(LINE) ?? "")
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}
