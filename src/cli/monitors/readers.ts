/** Who hears of a monitor: its e-mail recipients, and whoever has the overview's address. */

import type { ApiClient } from "../api-client.ts";
import { table } from "../layout.ts";
import type { Reply } from "../replies.ts";
import { findMonitor } from "./manage.ts";

const STATES = {
  pending: "gets nothing until it confirms the mail that asks for its consent",
  confirmed: "gets the digest",
  unsubscribed: "has unsubscribed, and gets nothing",
};

interface Recipient {
  id: string;
  email: string;
  state: keyof typeof STATES;
}

export async function addRecipient(client: ApiClient, monitor: string, email: string): Promise<Reply> {
  const added = await client.postRepeatable<Recipient>(await recipientsPath(client, monitor), { email });
  return { json: added, lines: [`Added ${added.email}. It ${STATES[added.state]}.`] };
}

export async function listRecipients(client: ApiClient, monitor: string): Promise<Reply> {
  const recipients = await client.list<Recipient>(await recipientsPath(client, monitor));
  const rows = recipients.map(({ email, state }) => [email, STATES[state]]);
  return { json: recipients, lines: rows.length === 0 ? ["This monitor has no recipients."] : table(rows) };
}

export async function removeRecipient(client: ApiClient, monitor: string, typed: string): Promise<Reply> {
  const path = await recipientsPath(client, monitor);
  const recipients = await client.list<Recipient>(path);
  const recipient = recipients.find(({ email }) => email.toLowerCase() === typed.trim().toLowerCase());
  if (!recipient) throw new Error(`${typed} is not among this monitor's recipients.`);
  await client.request("DELETE", `${path}/${recipient.id}`);
  return { json: recipient, lines: [`Removed ${recipient.email}.`] };
}

export async function openOverview(client: ApiClient): Promise<Reply> {
  const overview = await client.postRepeatable<{ url: string }>("/v1/overview");
  return { json: overview, lines: [overview.url] };
}

export async function revokeOverview(client: ApiClient): Promise<Reply> {
  await client.request("DELETE", "/v1/overview");
  return { json: {}, lines: ["The overview's address no longer works. For a new one: doorknock monitors overview"] };
}

async function recipientsPath(client: ApiClient, monitor: string): Promise<string> {
  return `/v1/monitors/${(await findMonitor(client, monitor)).id}/recipients`;
}
