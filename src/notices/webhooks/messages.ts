/** Turns notices into the bodies of webhook requests. */

import { timestamp } from "../../contract/checks.ts";
import { chunks } from "../../platform/chunks.ts";
import type { MonitorMention } from "../monitor-mentions.ts";
import { isAboutLink, type Notice } from "../notices.ts";

/** A host gets one request a second, so links that change together travel together. Many receivers stop at 100 KB. */
export const MESSAGE_LIMIT = { count: 100, size: 60_000 };

export interface Message {
  /** The id of its first notice. */
  noticeId: number;
  body: string;
}

/** In the order in which they are to be sent. What is about a monitor that no longer exists is left out. */
export function toMessages(notices: Notice[], monitors: ReadonlyMap<string, MonitorMention>): Message[] {
  const current = notices.filter(({ monitorId }) => monitorId === null || monitors.has(monitorId));
  return splitAtRepeats(current)
    .flatMap((run) => [
      ...Map.groupBy(run, (each) => (isAboutLink(each) ? `${each.type} ${each.monitorId}` : each.id)).values(),
    ])
    .flatMap((group) => [...chunks(group, MESSAGE_LIMIT)])
    .map((group) => toMessage(group as [Notice, ...Notice[]], monitors));
}

/** Within a run no link changes twice, so grouping by type cannot put a recovery ahead of the death before it. */
function splitAtRepeats(notices: Notice[]): Notice[][] {
  const runs: Map<string | number, Notice>[] = [];
  for (const notice of notices) {
    const subject = isAboutLink(notice) ? `${notice.monitorId} ${notice.data.url}` : notice.id;
    const run = runs.at(-1);
    if (run && !run.has(subject)) run.set(subject, notice);
    else runs.push(new Map([[subject, notice]]));
  }
  return runs.map((run) => [...run.values()]);
}

function toMessage(group: [Notice, ...Notice[]], monitors: ReadonlyMap<string, MonitorMention>): Message {
  const [first] = group;
  const facts = isAboutLink(first)
    ? { links: group.map(({ data, createdAt }) => ({ ...data, changedAt: timestamp(createdAt) })) }
    : first.data;
  const data = { monitor: monitors.get(first.monitorId ?? ""), ...facts };
  return {
    noticeId: first.id,
    body: JSON.stringify({ type: first.type, timestamp: timestamp(first.createdAt), data }),
  };
}
