// What a reporter is told. Anyone can type any address into the form, so none of it holds the reporter's own words.
import type { Mail } from "../mail/outbox.ts";
import { describeScope } from "./coverage.ts";

type Letter = Pick<Mail, "subject" | "text">;

export function confirmation(publicUrl: string, host: string, held: string[]): Letter {
  const asked = `We were asked to stop sending requests to ${host} and its subdomains.`;
  if (held.length === 0) {
    return letter(publicUrl, `Doorknock no longer requests ${host}`, [
      `${asked} That is done: they are on our do-not-crawl list, for every user of the service.`,
    ]);
  }
  return letter(publicUrl, `Your request about ${host} waits for review`, [
    `${asked} ${held.includes(`.${host}`) ? "A person must look at this first" : "That is done, except for this part, which a person must look at first"}:`,
    listScopes(held),
    "Either a customer has proven control of it, or many people depend on it. We will write again with the decision.",
  ]);
}

function listScopes(scopes: string[]): string {
  return scopes.map((scope) => `  ${describeScope(scope)}`).join("\n");
}

function letter(publicUrl: string, subject: string, paragraphs: string[]): Letter {
  const footer = [
    `Doorknock is a link checker. What it requests, and whom to write to: ${new URL("/bot", publicUrl)}`,
    "This address was given with the request. If that was not you, you need do nothing.",
  ];
  return { subject, text: `${[...paragraphs, footer.join("\n")].join("\n\n")}\n` };
}
