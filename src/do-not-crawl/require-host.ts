import { invalidField } from "../contract/problem.ts";
import { readTypedHost } from "../rules/address/typed-host.ts";

/** The host that was typed into the field `host`, or a refusal that names the cause. */
export function requireHost(text: string): string {
  const read = readTypedHost(text);
  if ("fault" in read) throw invalidField("host", read.fault);
  return read.host;
}
