/** From the `//` to the last `@` of an authority, whose first colon ends the user's name. */
const LOGIN = /(\/\/[^\s/?#:"<>]*):[^\s/?#"<>]*@/g;

/** The text with no password in any address in it. The user's name stays, so that the link is known to hold a login. */
export function withoutPasswords(text: string): string {
  return text.includes("@") ? text.replace(LOGIN, (_, user: string) => (user === "//" ? user : `${user}@`)) : text;
}

/** The same for all the text in a value that JSON can hold. */
export function scrubbed<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  return json?.includes("@")
    ? JSON.parse(json, (_, one) => (typeof one === "string" ? withoutPasswords(one) : one))
    : value;
}
