import type { JSX } from "hono/jsx/jsx-runtime";
import type { CheckView, Counts } from "../../contract/checks.ts";
import { describeCounts, describeShortfall } from "../../contract/formats/report.ts";
import { SECOND_MS } from "../../rules/limits.ts";
import { figure, plural, roughly } from "../../rules/wording.ts";
import { countOf, type Filter, filteredPath, GROUP_KEYS, GROUPS } from "./groups.ts";

/** One broken link in thousands must still show in the bar. */
const LEAST_SHARE = 0.008;

export function headlineOf({ state, counts, leftOut, cutShort }: CheckView): string {
  if (state === "failed") return "The check failed";
  if (counts.broken > 0) return plural(counts.broken, "broken link") + (state === "running" ? " so far" : "");
  if (state === "cancelled") return "The check was cancelled";
  if (state === "running") return counts.total === 0 ? "Reading the page…" : "Checking the links…";
  if (counts.total === 0) return "No links found";
  const isWhole = leftOut === 0 && cutShort === null;
  return isWhole && counts.ok === counts.total ? "Every link works" : "No broken links found";
}

/** Such a check's one link is the page that could not be read. */
export function neverBegan({ state, kind, counts }: CheckView): boolean {
  return state === "failed" && (kind === "page" || kind === "site") && counts.total <= 1;
}

export function progressOf({ state, counts: { total, pending }, secondsLeft }: CheckView): string {
  if (total === 0) return "";
  if (pending === 0) return `${plural(total, "link")} checked${state === "running" ? " · finishing" : ""}`;
  const done = `${figure(total - pending)} of ${plural(total, "link")} checked`;
  return secondsLeft === null ? done : `${done} · about ${roughly(secondsLeft * SECOND_MS)} left`;
}

interface SummaryProps {
  check: CheckView;
  /** Of the links that the search finds, if there is one. */
  counts: Counts;
  filter: Filter;
  path: string;
}

export function Summary(props: SummaryProps): JSX.Element {
  const { check } = props;
  const { counts, state } = check;
  // Progress and the links left out of a free check each have a place of their own.
  const shortfall = state === "running" ? null : describeShortfall({ ...check, leftOut: 0 });
  const hasCounts = !neverBegan(check);
  return (
    <div class={`card summary ${state}`}>
      <div class="headline">
        <h2 aria-live="polite">{headlineOf(check)}</h2>
        <p class="muted">{hasCounts && progressOf(check)}</p>
      </div>
      {hasCounts && [<CountsBar counts={counts} />, <Legend {...props} />]}
      {shortfall && <p class={`notice ${state === "failed" ? "broken" : "blocked"}`}>{shortfall}</p>}
    </div>
  );
}

/** The bar's legend is also the filter. */
function Legend({ counts, filter: { show, text }, path }: SummaryProps): JSX.Element {
  return (
    <nav aria-label="Filter">
      <a href={filteredPath(path, { text })} aria-current={show === undefined ? "page" : undefined}>
        <strong>{figure(counts.total)}</strong> <span>All links</span>
      </a>
      {GROUP_KEYS.map((key) => (
        <a
          class={GROUPS[key].verdicts[0]}
          href={filteredPath(path, { show: key, text })}
          aria-current={show === key ? "page" : undefined}
        >
          <strong>{figure(countOf(key, counts))}</strong> <span>{GROUPS[key].name}</span>
        </a>
      ))}
    </nav>
  );
}

/** It fills as results arrive, so it is the progress bar too. In SVG, since the policy admits no inline style. */
function CountsBar({ counts }: { counts: Counts }): JSX.Element {
  let end = 0;
  const parts = GROUP_KEYS.filter((key) => countOf(key, counts) > 0).map((key) => {
    const width = Math.max(countOf(key, counts), counts.total * LEAST_SHARE);
    end += width;
    return <rect class={GROUPS[key].verdicts[0]} x={end - width} y="-1" width={width} height="3" />;
  });
  const viewBox = `0 0 ${end + counts.pending || 1} 1`;
  return (
    <svg viewBox={viewBox} preserveAspectRatio="none" role="img" aria-label={describeCounts(counts)}>
      {parts}
    </svg>
  );
}
