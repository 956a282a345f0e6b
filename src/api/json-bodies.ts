import { bodyLimit } from "hono/body-limit";
import { every } from "hono/combine";
import { defineMiddleware } from "hono/handler";
import { Problem } from "../contract/problem.ts";

/** Room for 20,000 links of 800 characters each. */
const BODY_BYTES = 16 * 1024 * 1024;

const limitSize = bodyLimit({
  maxSize: BODY_BYTES,
  onError: async (c) => {
    // A client that is cut off while it still sends would see a broken connection, and not the reason.
    if (!c.req.raw.bodyUsed) await c.req.raw.body?.pipeTo(new WritableStream());
    throw new Problem("too-large", `body: it is larger than ${BODY_BYTES / 2 ** 20} MB.`);
  },
});

/** The API takes nothing but JSON, and `curl -d` labels that as a form. */
const takeAsJson = defineMiddleware(async (c, next) => {
  if (c.req.raw.body !== null) {
    c.req.raw = new Request(c.req.raw);
    c.req.raw.headers.set("content-type", "application/json");
  }
  await next();
});

export const jsonBodies = every(limitSize, takeAsJson);
