// What a reporter is told. Anyone can type any address into the form, so none of it holds the reporter's own words.
import type { Mail } from "../mail/outbox.ts";
import { describeScopes, isWhollyHeld } from "./coverage.ts";

type Wording = Pick<Mail, "subject" | "text">;

interface Subject {
  host: string;
  held: string[];
}

export function confirmation(publicUrl: string, report: Subject): Wording {
  const { host, held } = report;
  if (held.length === 0) return approval(publicUrl, report);
  const rest = isWhollyHeld(report) ? "" : " The rest is on our do-not-crawl list now.";
  return compose(publicUrl, report, `Your request about ${host} waits for review`, [
    `This waits for review: ${describeScopes(held)}.${rest}`,
    "Either a customer has proven control of it, or the operator wants to see such a request first. We will write again with the decision.",
  ]);
}

export function approval(publicUrl: string, report: Subject): Wording {
  return compose(publicUrl, report, `Doorknock no longer requests ${report.host}`, [
    "They are on our do-not-crawl list now, for every user of the service.",
  ]);
}

export function rejection(publicUrl: string, report: Subject): Wording {
  return compose(publicUrl, report, `Your request about ${report.host} was reviewed`, [
    `The operator has decided not to list ${describeScopes(report.held)}.`,
    "If the site is yours, reply to this mail and say how that can be confirmed.",
  ]);
}

function compose(publicUrl: string, { host }: Subject, subject: string, paragraphs: string[]): Wording {
  const text = [
    `We were asked to stop sending requests to ${host} and its subdomains.`,
    ...paragraphs,
    `Doorknock is a link checker. A reply to this mail reaches its operator. What it requests, and why:\n${new URL("/bot", publicUrl)}`,
    "Your address was given with the request. If that was not you, you need do nothing.",
  ];
  return { subject, text: `${text.join("\n\n")}\n` };
}
