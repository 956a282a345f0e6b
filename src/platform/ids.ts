import { sha256 as digest } from "hono/utils/crypto";

/** An unguessable id or secret, with a prefix that says what it names. */
export function randomId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;
}

/** In hex. Hono answers null only where there is no Web Crypto. */
export async function sha256(text: string): Promise<string> {
  return (await digest(text)) as string;
}
