/**
 * A double click never does a thing twice. Each form carries a one-time value, and a second post of the same value
 * and fields gets the first one's reply. The browser has dropped that reply, with any cookie or secret in it.
 */

import { and, eq, isNotNull, lte } from "drizzle-orm";
import type { Context } from "hono";
import { defineMiddleware } from "hono/handler";
import type { ApiEnv } from "../../api/router.ts";
import { Problem } from "../../contract/problem.ts";
import { sha256 } from "../../platform/ids.ts";
import { pollUntil } from "../../platform/poll.ts";
import { orm } from "../../platform/sql.ts";
import { MINUTE_MS } from "../../rules/limits.ts";
import { SESSION_COOKIE } from "../signin/cookies.ts";
import { replies } from "./tables.ts";

export const ONCE_FIELD = "once";
export const KEEP_REPLIES_MS = 10 * MINUTE_MS;
const IV_BYTES = 12;

interface Reply {
  status: number;
  headers: [string, string][];
  body: string;
}

export const handleOnce = defineMiddleware<ApiEnv>(async (c, next) => {
  const secret = c.req.method === "POST" ? await identify(c) : null;
  if (secret === null) return next();
  const db = orm(c.env.DB);
  const key = await sha256(secret);
  const isThis = eq(replies.key, key);

  const claimOrRead = async (): Promise<"claimed" | { reply: string | null } | null> => {
    const [claim, [stored]] = await db.batch([
      db.insert(replies).values({ key, createdAt: Date.now() }).onConflictDoNothing(),
      db
        .select({ reply: replies.reply })
        .from(replies)
        .where(and(isThis, isNotNull(replies.reply))),
    ]);
    return claim.meta.changes > 0 ? "claimed" : (stored ?? null);
  };
  const turn = (await claimOrRead()) ?? (await pollUntil(claimOrRead, MINUTE_MS));
  if (turn === null)
    throw new Problem("conflict", "This was sent already. Reload the page to see whether it was done.");
  if (turn !== "claimed") {
    const { body, ...init } = await unseal(secret, turn.reply ?? "");
    return new Response(body, init);
  }

  const handling = next().then(async () => {
    const { status, headers } = c.res;
    // What was refused has changed nothing, and may be tried again.
    if (status >= 400) return db.delete(replies).where(isThis);
    const reply = await seal(secret, { status, headers: [...headers], body: await c.res.clone().text() });
    return db.update(replies).set({ reply }).where(isThis);
  });
  // The second click ends the first request, which must still be seen through.
  c.executionCtx.waitUntil(handling);
  await handling;
});

export async function expireReplies(db: D1Database, now: number): Promise<void> {
  await orm(db)
    .delete(replies)
    .where(lte(replies.createdAt, now - KEEP_REPLIES_MS));
}

/** A secret that only the same post, from the same session, leads to. Null for a post without a one-time value. */
async function identify(c: Context): Promise<string | null> {
  const form = await c.req.formData().catch(() => null);
  if (!form?.get(ONCE_FIELD)) return null;
  const fields = [...form].map(([name, value]) => [name, typeof value === "string" ? value : [value.name, value.size]]);
  return sha256(JSON.stringify([SESSION_COOKIE.read(c), c.req.path, fields]));
}

function keyOf(secret: string): Promise<CryptoKey> {
  return crypto.subtle.importKey("raw", Uint8Array.fromHex(secret), "AES-GCM", false, ["encrypt", "decrypt"]);
}

async function seal(secret: string, reply: Reply): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const plain = new TextEncoder().encode(JSON.stringify(reply));
  const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await keyOf(secret), plain);
  return iv.toBase64() + new Uint8Array(sealed).toBase64();
}

async function unseal(secret: string, stored: string): Promise<Reply> {
  const bytes = Uint8Array.fromBase64(stored);
  const [iv, sealed] = [bytes.subarray(0, IV_BYTES), bytes.subarray(IV_BYTES)];
  const plain = await crypto.subtle.decrypt({ name: "AES-GCM", iv }, await keyOf(secret), sealed);
  return JSON.parse(new TextDecoder().decode(plain));
}
