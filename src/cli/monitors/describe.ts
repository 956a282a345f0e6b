import { SUGGESTION_NAMES } from "../../contract/formats/report.ts";
import type { MonitorView, WatchedLinkView } from "../../contract/monitors.ts";
import { figure } from "../../rules/wording.ts";
import { minute, table } from "../layout.ts";

export function describeMonitors(monitors: MonitorView[]): string[] {
  if (monitors.length === 0) return ["You have no monitors. Add one: doorknock monitors add <page>"];
  return table([
    ["NAME", "STATE", "LINKS", "TO FIX", "IN DOUBT", "NEXT RUN", "ID"],
    ...monitors.map((monitor) => {
      const { label, toFix, inDoubt } = monitor.summary;
      const name = monitor.sourceError === null ? monitor.name : `${monitor.name} (unreadable)`;
      return [name, label, ...[monitor.counts.total, toFix, inDoubt].map(figure), describeNextRun(monitor), monitor.id];
    }),
  ]);
}

export function describeMonitor(monitor: MonitorView): string[] {
  const { kind, target, lastRunAt } = monitor;
  const { total } = monitor.counts;
  const shares = Object.entries(monitor.summary.lists).flatMap(([name, count]) =>
    count === 0 ? [] : `${figure(count)} ${name}`,
  );
  const facts = Object.entries({
    Monitor: `${monitor.name} (${monitor.id})`,
    Watches: `${kind === "urls" ? "a list" : `the ${kind} ${target}`}, ${monitor.schedule}`,
    Links: total === 0 ? "none so far" : `${figure(total)}: ${shares.join(", ")}`,
    State: monitor.summary.headline,
    "Last run": lastRunAt && minute(lastRunAt),
    "Next run": describeNextRun(monitor),
    Paused: monitor.pausedBecause,
    Unreadable: monitor.sourceError,
    "In doubt":
      monitor.missingLinks > 0 &&
      `The last run missed ${figure(monitor.missingLinks)} links. They stay until a later run agrees.`,
    "Cut short": monitor.cutShort?.message,
    Report: monitor.reportUrl,
    Badge: monitor.badgeUrl,
  });
  return table(facts.flatMap(([label, fact]) => (fact ? [[label, fact]] : [])));
}

export function describeLinks(links: WatchedLinkView[]): string[] {
  return links.flatMap(({ url, health, since, message, sources: [source], sourceCount, suggestions }) => [
    "",
    url,
    `  ${message}`,
    // A missing fragment is a problem, although the page's health is good.
    ...(since === null || health === "alive" ? [] : [`  Health: ${health} since ${minute(since)}`]),
    ...(source
      ? [`  On ${source.page}, line ${source.line}${sourceCount > 1 ? ` (1 of ${sourceCount} places)` : ""}`]
      : []),
    ...suggestions.map((suggestion) => `  ${SUGGESTION_NAMES[suggestion.kind]}: ${suggestion.url}`),
  ]);
}

function describeNextRun({ running, pausedBecause, nextRunAt }: MonitorView): string {
  if (running) return "running now";
  return pausedBecause === null ? minute(nextRunAt) : "paused";
}
