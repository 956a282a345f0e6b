import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";

/** The parts of wrangler.toml that a local run needs. */
export interface WranglerConfig {
  name: string;
  compatibility_date: string;
  compatibility_flags: string[];
  vars: Record<string, string | number>;
  d1_databases: { binding: string; database_name: string }[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
  send_email: { name: string }[];
  queues: {
    producers: { binding: string; queue: string }[];
    consumers: {
      queue: string;
      max_batch_size: number;
      max_batch_timeout: number;
      max_retries: number;
      dead_letter_queue?: string;
    }[];
  };
}

export type Migration = { name: string; sql: string };

/** The package's own folder, whether this runs from the source or from `dist`. */
export const ROOT = dirname(createRequire(import.meta.url).resolve("doorknock/package.json"));

export function readWranglerConfig(): WranglerConfig {
  return parse(readFileSync(join(ROOT, "wrangler.toml"), "utf8")) as unknown as WranglerConfig;
}

export function readMigrations(): Migration[] {
  const folder = join(ROOT, "migrations");
  return readdirSync(folder)
    .filter((name) => name.endsWith(".sql"))
    .sort()
    .map((name) => ({ name, sql: readFileSync(join(folder, name), "utf8").trim() }));
}
