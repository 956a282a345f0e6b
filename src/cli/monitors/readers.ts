/** Who hears of a monitor: its e-mail recipients, and whoever has the overview's address. */

import type { Doorknock } from "../../client/client.ts";
import { table } from "../layout.ts";
import type { Reply } from "../replies.ts";
import { findMonitor } from "./manage.ts";

const STATES = {
  pending: "gets nothing until it confirms the mail that asks for its consent",
  confirmed: "gets the digest",
  unsubscribed: "has unsubscribed, and gets nothing",
};

export async function addRecipient(client: Doorknock, monitor: string, email: string): Promise<Reply> {
  const added = await client.recipients.create((await findMonitor(client, monitor)).id, { email });
  return { json: added, lines: [`Added ${added.email}. It ${STATES[added.state]}.`] };
}

export async function listRecipients(client: Doorknock, monitor: string): Promise<Reply> {
  const recipients = await client.recipients.list((await findMonitor(client, monitor)).id).all();
  const rows = recipients.map(({ email, state }) => [email, STATES[state]]);
  return { json: recipients, lines: rows.length === 0 ? ["This monitor has no recipients."] : table(rows) };
}

export async function removeRecipient(client: Doorknock, monitor: string, typed: string): Promise<Reply> {
  const { id } = await findMonitor(client, monitor);
  const recipients = await client.recipients.list(id).all();
  const recipient = recipients.find(({ email }) => email.toLowerCase() === typed.trim().toLowerCase());
  if (!recipient) throw new Error(`${typed} is not among this monitor's recipients.`);
  await client.recipients.delete(id, recipient.id);
  return { json: recipient, lines: [`Removed ${recipient.email}.`] };
}

export async function openOverview(client: Doorknock): Promise<Reply> {
  const overview = await client.overview.open();
  return { json: overview, lines: [overview.url] };
}

export async function revokeOverview(client: Doorknock): Promise<Reply> {
  await client.overview.revoke();
  return { json: {}, lines: ["The overview's address no longer works. For a new one: doorknock monitors overview"] };
}
