/** The notices by which editors keep a bot off a page. */

import { type Conventions, folded } from "./conventions.ts";
import { parameterOf, type Template } from "./outline.ts";

/** Why the page is to be left alone, if it is. */
export function whyExcluded(templates: Template[], conventions: Conventions, account: string): string | undefined {
  const turnsAway = (template: Template): boolean =>
    conventions.is(template, ["Nobots"]) ||
    (conventions.is(template, ["Bots"]) &&
      (names(template, "deny", account) === true || names(template, "allow", account) === false));
  if (templates.some(turnsAway)) return "left alone, it turns bots away";
  const isInUse = templates.some((template) => conventions.is(template, conventions.templates.in_use));
  return isInUse ? "left for a later run, it is marked as in use" : undefined;
}

/** Undefined if the template has no such list. */
function names(template: Template, list: string, account: string): boolean | undefined {
  return parameterOf(template, [list])
    ?.value.text.split(",")
    .some((name) => ["all", "doorknock", folded(account)].includes(folded(name)));
}
