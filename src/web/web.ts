import { Hono } from "hono";
import type { Env } from "../env.ts";
import { monitorPages } from "./monitor-pages.tsx";

export const web = new Hono<{ Bindings: Env }>().route("/", monitorPages);
