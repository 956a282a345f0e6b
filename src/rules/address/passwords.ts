/** From the `//` to the last `@` of an authority, whose first colon ends the user's name. */
const LOGIN = /(\/\/[^\s/?#:"<>]*):[^\s/?#"<>]*@/g;

/** The text with no password in any address in it. The user's name stays, so that the link is known to hold a login. */
export function withoutPasswords(text: string): string {
  return text.includes("@") ? text.replace(LOGIN, (_, user: string) => (user === "//" ? user : `${user}@`)) : text;
}

/** The same for all the text in a value that JSON can hold. */
export function scrubbed<Value>(value: Value): Value {
  if (!holdsPassword(value)) return value;
  return JSON.parse(JSON.stringify(value), (_, one) => (typeof one === "string" ? withoutPasswords(one) : one));
}

/** Looking is much quicker than copying, and a report may have a million places. */
function holdsPassword(value: unknown): boolean {
  if (typeof value === "string") return withoutPasswords(value) !== value;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsPassword);
}
