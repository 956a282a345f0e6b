/** What a check's rows and a monitor's rows have in common. */

import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { LinkView } from "../../contract/checks.ts";
import { SUGGESTION_NAMES } from "../../contract/formats/report.ts";
import { OutsideLink } from "../outside-link.tsx";

export function LinkName({
  url,
  sources,
  search = "",
}: Pick<LinkView, "url" | "sources"> & { search?: string }): JSX.Element {
  const labels = sources.map((source) => source.label).filter(Boolean);
  const label = labels.find((one) => one.toLowerCase().includes(search.toLowerCase())) ?? labels[0];
  return (
    <p class="name">
      {label && <bdi>{label}</bdi>} <OutsideLink url={url} />
    </p>
  );
}

/** Belongs in a `<dl>`. */
export function Fact({ name, children, ...rest }: { name: string; class?: string; children: Child }): JSX.Element {
  return (
    <div {...rest}>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** Belongs in a `<dl>`. */
export function Suggestions({ suggestions }: Pick<LinkView, "suggestions">): JSX.Element {
  return (
    <>
      {suggestions.map(({ kind, url }) => (
        <Fact name={SUGGESTION_NAMES[kind]} class="suggestion">
          <OutsideLink url={url} />
        </Fact>
      ))}
    </>
  );
}
