import { Command } from "commander";
import { type DecisionView, REPORT_STATES, type ReportView } from "../../contract/admin.ts";
import { describeScopes, isWhollyHeld } from "../../do-not-crawl/coverage.ts";
import { minute } from "../layout.ts";
import { oneOf } from "../option-values.ts";
import { named, Operator } from "./operator.ts";

export const reportsCommand = new Command("reports").description("read and decide do-not-crawl reports");

reportsCommand
  .command("list")
  .description("list reports, the newest first")
  .option("--state <state>", `only those that are: ${REPORT_STATES.join(", ")}`, oneOf(REPORT_STATES))
  .action(({ state }, command) =>
    new Operator(command).list(
      (admin) => admin.reports.list({ state }),
      (reports) => reports.flatMap((report) => ["", ...describeReport(report)]).slice(1),
    ),
  );

for (const [verb, description] of [
  ["approve", "list all that a report asks for"],
  ["reject", "leave open what was held for review"],
] as const) {
  reportsCommand
    .command(`${verb} <id>`)
    .description(`${description}, and tell the reporter`)
    .action((id, _, command) =>
      new Operator(command).call((admin) => admin.reports[verb](named(id)), describeDecision),
    );
}

function describeReport({ id, host, state, held, email, message, createdAt }: ReportView): string[] {
  return [
    `${id}  ${state}  ${host}`,
    `  Filed ${minute(createdAt)}${email ? ` by ${email}` : ""}`,
    ...(held.length > 0 ? [`  Held for review: ${describeScopes(held)}`] : []),
    ...(message?.split("\n").map((line) => `  > ${line}`) ?? []),
  ];
}

function describeDecision({ report: { host, state, held, email }, mailed }: DecisionView): string[] {
  const answer = mailed ? `${email} is being told.` : `${email} has had its mails for today, and is not told.`;
  if (state === "approved") return [`Listed: ${host} with subdomains.`, answer];
  const rest = isWhollyHeld({ host, held })
    ? []
    : [`The rest stays listed. To open it: doorknock admin entries lift ${host}`];
  return [`Not listed by this report: ${describeScopes(held)}.`, ...rest, answer];
}
