import { z } from "zod";

/** RFC 5321's longest. */
const ADDRESS_LENGTH = 254;

/** One bare address, and so nothing that could end a header or add a recipient. */
export function isMailAddress(text: string): boolean {
  return text.length <= ADDRESS_LENGTH && z.regexes.html5Email.test(text);
}

/** An e-mail address as people type or paste it. What comes out is bare, with its domain in lower-case punycode. */
export const TypedMailAddress = z
  .string()
  .max(2 * ADDRESS_LENGTH)
  .overwrite(bareAddress)
  .refine((text) => isMailAddress(text) && /@.+\./.test(text), "Give one e-mail address, such as you@example.org.");

function bareAddress(text: string): string {
  return text
    .trim()
    .replace(/^[^<>]*<(.*)>$/, "$1")
    .replace(/^mailto:/i, "")
    .replace(/(?<=@)[\p{L}\p{M}\p{N}.-]+$/u, (domain) => URL.parse(`http://${domain}`)?.hostname ?? domain);
}

/** One name for the spellings that reach the same inbox. */
export function mailboxOf(address: string): string {
  const [local = "", domain = ""] = address.toLowerCase().split("@");
  const name = local.replace(/\+.*/, "");
  // Gmail also ignores dots, and has two domains.
  return /^g(?:oogle)?mail\.com$/.test(domain) ? `${name.replaceAll(".", "")}@gmail.com` : `${name}@${domain}`;
}
