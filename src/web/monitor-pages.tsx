import { Hono } from "hono";
import type { Env } from "../env.ts";

export const monitorPages = new Hono<{ Bindings: Env }>();
