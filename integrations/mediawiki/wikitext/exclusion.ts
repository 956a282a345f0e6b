import { outlineOf, parameterOf, type Template } from "./templates.ts";

/** Whether the page turns this account away with `{{nobots}}`, `{{bots|deny=…}}` or `{{bots|allow=…}}`. */
export function excludesBot(wikitext: string, account: string): boolean {
  return outlineOf(wikitext).templates.some(
    (template) =>
      template.name === "nobots" ||
      (template.name === "bots" &&
        (names(template, "deny", account) === true || names(template, "allow", account) === false)),
  );
}

/** Undefined if the template has no such list. */
function names(template: Template, list: string, account: string): boolean | undefined {
  return parameterOf(template, [list])
    ?.value.text.split(",")
    .some((name) => ["all", "doorknock", folded(account)].includes(folded(name)));
}

function folded(name: string): string {
  return name.replaceAll("_", " ").trim().toLowerCase();
}
