import { Webhook } from "standardwebhooks";
import type { WebhookEvent } from "./operations.ts";

type AnyHeaders = Headers | Record<string, string | string[] | undefined>;

/**
 * Returns the event in a webhook's POST. Throws unless Doorknock signed it with `secret` in the last five minutes.
 * Pass the body exactly as it came, before any parsing.
 */
export function verifyWebhook(body: string | Uint8Array, headers: AnyHeaders, secret: string): WebhookEvent {
  if (typeof body !== "string" && !ArrayBuffer.isView(body)) {
    throw new TypeError("body: pass it as it came, as text or bytes. Parsed JSON cannot be verified.");
  }
  const text = typeof body === "string" ? body : new TextDecoder().decode(body);
  const entries = Symbol.iterator in headers ? [...(headers as Headers)] : Object.entries(headers);
  return new Webhook(secret).verify(
    text,
    Object.fromEntries(entries.map(([name, value]) => [name, String(value ?? "")])),
  ) as WebhookEvent;
}

/** The token to answer a webhook's GET with, or null if `url` holds none. A path with its query will do. */
export function webhookChallenge(url: string | URL | undefined): string | null {
  return URL.parse(url ?? "", "http://localhost")?.searchParams.get("doorknock_challenge") ?? null;
}
