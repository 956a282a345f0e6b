/** A short value under a vague name, as in `sid=123`, is more likely a story's number. */
const SESSION_ID =
  /([;?&](?:phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|cfid|cftoken|\w*sess(?:ion)?[-_]?id(?==[^&;?/#]{8})|(?:sid|session)(?==\w{16}))=)[^&;?/#]*/gi;

/** A site that gets no cookies back may write a new session id into every link, and each is still the same page. */
export function withBlankSession(url: string): string {
  return url.replace(SESSION_ID, "$1");
}
