import { Webhook } from "standardwebhooks";
import { SECOND_MS } from "../rules/limits.ts";
import type { SiteRequest } from "./gate.ts";

/** A POST's headers. Receivers refuse a signature that is five minutes old, so it is made only as the request leaves. */
export function headersOfPost({ post }: SiteRequest, now: number): Record<string, string> {
  if (!post) return {};
  const { body, messageId, secret } = post;
  return {
    "content-type": "application/json",
    "webhook-id": messageId,
    "webhook-timestamp": String(Math.floor(now / SECOND_MS)),
    "webhook-signature": new Webhook(secret).sign(messageId, new Date(now), body),
  };
}
