/** A POST that is sent again under its Idempotency-Key gets the first one's reply, and does nothing twice. */

import { eq, lte } from "drizzle-orm";
import type { Context, Next } from "hono";
import { defineMiddleware } from "hono/handler";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { Problem } from "../contract/problem.ts";
import { sha256 } from "../platform/ids.ts";
import { logError } from "../platform/log.ts";
import { pollUntil } from "../platform/poll.ts";
import { orm } from "../platform/sql.ts";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../rules/limits.ts";
import type { CallerEnv } from "./auth.ts";
import { invalidInput } from "./problems.ts";
import { idempotentRequests as requests } from "./tables.ts";
import { keyedHash, visitorOf } from "./visitor.ts";

const KEEP_MS = DAY_MS;
/** No request takes this long, so one that has no reply by then has broken off. */
const ABANDONED_MS = 2 * MINUTE_MS;
const WAIT_MS = 30 * SECOND_MS;
const ROWS_A_RUN = 5000;
const IV_BYTES = 12;

export const IdempotencyHeader = z.object({
  "idempotency-key": z
    .string()
    .min(1)
    .max(255)
    .optional()
    .describe("Any unique text. A repeat of the request under the same key does nothing twice."),
});

interface Reply {
  status: ContentfulStatusCode;
  headers: Record<string, string>;
  body: string;
}

export const replayRepeats = defineMiddleware<CallerEnv>(async (c, next) => {
  const parsed = IdempotencyHeader.safeParse(c.req.header());
  if (!parsed.success) throw invalidInput(parsed.error, "header");
  const key = parsed.data["idempotency-key"];
  if (key === undefined) return next();

  const { account } = c.var;
  const caller = account?.id ?? (c.req.path.startsWith("/admin/") ? "operator" : await visitorOf(c));
  const derive = (use: string): Promise<ArrayBuffer> => keyedHash(c.env, `idempotency ${use} ${caller} ${key}`);
  const id = new Uint8Array(await derive("id")).toHex();
  // Neither this nor the Idempotency-Key is stored, so D1 alone gives no secret away.
  const cipher = await crypto.subtle.importKey("raw", await derive("cipher"), "AES-GCM", false, ["encrypt", "decrypt"]);
  const requestHash = await sha256(`${account?.key.site} ${c.req.path} ${await c.req.text()}`);

  const attempt = (): Promise<Turn | null> => takeTurn(c.env.DB, id, requestHash);
  const turn = (await attempt()) ?? (await pollUntil(attempt, WAIT_MS));
  if (turn === null) {
    const detail = "The first request with this Idempotency-Key is still under way. Send this one again.";
    throw new Problem("idempotency-pending", detail);
  }
  if (turn.reply !== null) {
    const { status, headers, body } = await decrypt(cipher, turn.reply);
    return c.body(body, status, { ...headers, "idempotent-replayed": "true" });
  }
  const work = answerAndRecord(c, next, id, cipher);
  // A caller that has lost its connection is the one that will try again.
  c.executionCtx.waitUntil(work);
  await work;
});

export async function expireIdempotentRequests(db: D1Database, now: number): Promise<void> {
  await orm(db).delete(requests).where(lte(requests.expiresAt, now)).limit(ROWS_A_RUN);
}

/** With no `reply`, the request is this caller's to carry out. */
interface Turn {
  reply: string | null;
}

/** Null while another request with the same key is under way. */
async function takeTurn(db: D1Database, id: string, requestHash: string): Promise<Turn | null> {
  const now = Date.now();
  const claim = { requestHash, reply: null, expiresAt: now + ABANDONED_MS };
  const [claimed, [earlier]] = await orm(db).batch([
    orm(db)
      .insert(requests)
      .values({ id, ...claim })
      .onConflictDoUpdate({ target: requests.id, set: claim, setWhere: lte(requests.expiresAt, now) })
      .returning({ id: requests.id }),
    orm(db).select().from(requests).where(eq(requests.id, id)),
  ]);
  if (claimed.length > 0) return { reply: null };
  if (earlier?.requestHash !== requestHash) {
    throw new Problem("idempotency-mismatch", "This Idempotency-Key was used with another path or body.");
  }
  return earlier.reply === null ? null : earlier;
}

/** A refusal is not kept, so that the request can be mended and sent again under the same key. */
async function answerAndRecord(c: Context<CallerEnv>, next: Next, id: string, cipher: CryptoKey): Promise<void> {
  await next();
  const db = orm(c.env.DB);
  const isThis = eq(requests.id, id);
  const record = c.res.ok
    ? db
        .update(requests)
        .set({ reply: await encrypt(cipher, await toReply(c.res.clone())), expiresAt: Date.now() + KEEP_MS })
        .where(isThis)
    : db.delete(requests).where(isThis);
  // The work is done, and the caller must hear of it.
  await record.catch((error: unknown) => logError("reply-unrecorded", error));
}

async function toReply(response: Response): Promise<Reply> {
  const status = response.status as ContentfulStatusCode;
  return { status, headers: Object.fromEntries(response.headers), body: await response.text() };
}

async function encrypt(cipher: CryptoKey, reply: Reply): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, cipher, Buffer.from(JSON.stringify(reply)));
  return Buffer.concat([iv, new Uint8Array(sealed)]).toString("base64");
}

async function decrypt(cipher: CryptoKey, stored: string): Promise<Reply> {
  const bytes = Uint8Array.fromBase64(stored);
  const iv = bytes.subarray(0, IV_BYTES);
  const opened = await crypto.subtle.decrypt({ name: "AES-GCM", iv }, cipher, bytes.subarray(IV_BYTES));
  return JSON.parse(new TextDecoder().decode(opened));
}
