/** Signs that code which we don't run may supply a page or an id. Each errs towards reporting the link as broken. */

import { isInFence } from "../formats/fences.ts";
import { squashed } from "../formats/ids.ts";
import type { Heading, Scan } from "../formats/scan.ts";
import { type Destination, unknown } from "./site.ts";

/** For a project that makes its ids with a function of its own. */
export function doubtCustomSlug(fragment: string, { headings }: Scan): Destination | undefined {
  const wanted = squashed(fragment.replace(/[-_]\d+$/, ""));
  const isClose = headings.some(({ text }) => [wanted, squashed(fragment)].includes(squashed(text)));
  return isClose ? unknown("The project makes its heading ids with code of its own.") : undefined;
}

/** A heading with a template in it could have any id that starts and ends as it does. */
export function doubtTemplatedHeading(fragment: string, { headings }: Scan): Destination | undefined {
  const wanted = squashed(fragment);
  const fits = ({ text }: Heading): boolean =>
    text.includes("{{") &&
    wanted.startsWith(squashed(text.slice(0, text.indexOf("{{")))) &&
    wanted.endsWith(squashed(text.slice(text.lastIndexOf("}}"))));
  return headings.some(fits) ? unknown("A template fills in the heading.") : undefined;
}

const PLAIN_COMPONENTS =
  /^(Badge|Tabs?|TabItem|Admonition|CodeBlock|Link|Details|Image|ThemedImage|Head|Callout|Steps?)$/;

/** A component may make ids out of what it is given, or make a whole page that has no headings in its source. */
export function doubtComponents(fragment: string, text: string, { headings }: Scan): Destination | undefined {
  const tags = [...text.matchAll(/(?<=^[ \t]*)<([A-Z]\w+)|\s(?::id|v-for|v-html)=|\sid=\{/gm)];
  const partials: string[] = text.match(/(?<=^import )\w+(?= from .*\.mdx?["'])/gm) ?? [];
  const own = tags.filter(
    ({ 1: name = "", index }) => !PLAIN_COMPONENTS.test(name) && !partials.includes(name) && !isInFence(text, index),
  );
  if (own.length === 0) return undefined;
  // Not from the links to it, which may be all that is left of the heading.
  const isNamed = (): boolean =>
    squashed(text.replace(/\[[^\]]*\]\([^)]*\)|#[\w-]+/g, "")).includes(squashed(fragment));
  const isOpen = headings.length <= 1 || own.some(({ 1: name }) => !name) || isNamed();
  return isOpen ? unknown("A component on the page may make the id.") : undefined;
}

/** Whether a config or script has this name in a string, as it would if it made a page of that name. */
export function mentions(code: string, name: string): boolean {
  return name !== "" && new RegExp(`["'\`/]${RegExp.escape(name)}(\\.\\w+)?["'\`/]`).test(code);
}

export function firstStepOf(route: string): string {
  return route.split("/").find(Boolean) ?? "";
}
