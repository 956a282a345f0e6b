/** What a citation template says of its link. */

import type { Family } from "./conventions.ts";
import { type Parameter, parameterOf, type Template, valueIn } from "./outline.ts";

export interface Citation {
  template: Template;
  family: Family;
}

/** `other` is a status such as `usurped`, which an editor set after a look at the site. */
export interface Status {
  parameter: Parameter;
  says: "live" | "dead" | "other";
}

/** The parameter whose link the citation's copy, status and dead mark are about. */
export function mainLinkOf({ template, family }: Citation): Parameter | undefined {
  return [family.part_url, family.url].map((names) => parameterOf(template, names)).find((one) => one?.value.text);
}

export function linksOf({ template, family }: Citation): Parameter[] {
  const names = [...family.url, ...family.part_url, ...family.other_url];
  return template.scopes.filter(({ name, value }) => names.includes(name) && value.text !== "");
}

export function statusesOf({ template, family }: Citation): Status[] {
  return Object.entries(family.status).flatMap(([name, values]) => {
    const parameter = parameterOf(template, [name]);
    if (!parameter?.value.text) return [];
    const says = (["live", "dead"] as const).find((key) => values[key].includes(parameter.value.text.toLowerCase()));
    return [{ parameter, says: says ?? "other" }];
  });
}

/** By a parameter such as `offline=`, or by being a template for dead links. */
export function isMarkedDead({ template, family }: Citation): boolean {
  return family.alive_name !== "" || valueIn(template, family.dead_parameter) !== "";
}

/** Whether an editor has settled the link: with a status such as `usurped`, or a comment in place of its copy. */
export function isSettled(citation: Citation): boolean {
  const archive = parameterOf(citation.template, citation.family.archive_url);
  const holdsOnlyComment = archive?.value.text === "" && archive.nodes.length > 0;
  return holdsOnlyComment || statusesOf(citation).some(({ says }) => says === "other");
}
