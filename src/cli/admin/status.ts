import { Command } from "commander";
import type { BacklogView } from "../../contract/admin.ts";
import { figure } from "../../rules/wording.ts";
import { minute, table } from "../layout.ts";
import { Operator } from "./operator.ts";

const STOPPED = "All requests to sites are stopped, and work waits. To go on: doorknock admin resume";

export const statusCommand = new Command("status")
  .description("show what work is waiting")
  .action((_, command) => new Operator(command).call((admin) => admin.backlog(), describeBacklog));

export const stopCommand = new Command("stop")
  .description("stop all requests to sites; waiting work is kept")
  .action((_, command) =>
    new Operator(command).call(
      (admin) => admin.stop(),
      () => [STOPPED],
    ),
  );

export const resumeCommand = new Command("resume").description("go on after a stop").action((_, command) =>
  new Operator(command).call(
    (admin) => admin.resume(),
    () => ["Requests go out again."],
  ),
);

function describeBacklog(backlog: BacklogView): string[] {
  const { oldestPending: oldest, oldestUnsentMailAt: mailAt } = backlog;
  return [
    ...(backlog.stopped ? [STOPPED, ""] : []),
    ...table([
      ["Running checks", figure(backlog.runningChecks)],
      ["Pending links", figure(backlog.pendingLinks)],
      ...(oldest
        ? [
            ["Oldest pending", `since ${minute(oldest.since)} in ${oldest.checkId}`],
            ["", oldest.url ?? ""],
          ]
        : []),
      ["Unsent mails", figure(backlog.unsentMails) + (mailAt ? `, the oldest since ${minute(mailAt)}` : "")],
      ["Reports in review", figure(backlog.reportsInReview)],
      ["Gates behind the list", figure(backlog.gatesBehind)],
    ]),
    ...describeHosts(backlog),
  ];
}

function describeHosts({ busiestHosts, linksSampled, pendingLinks }: BacklogView): string[] {
  if (busiestHosts.length === 0) return [];
  const heading = linksSampled < pendingLinks ? `PENDING, OF ${figure(linksSampled)} SAMPLED` : "PENDING";
  return [
    "",
    ...table([["BUSIEST HOSTS", heading], ...busiestHosts.map((one) => [one.host, figure(one.pendingLinks)])]),
  ];
}
