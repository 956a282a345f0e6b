/** The bot's connection to a wiki. mwn keeps the login, and waits and repeats a read while the wiki lags. */

import { Mwn } from "mwn";
import { version } from "../../package.json";
import type { WikiSettings } from "./settings.ts";

/** Five minutes of lag or silence, at the usual five seconds between tries. */
const MOST_RETRIES = 60;
/** Older releases ignore `baserevid`, and would overwrite a concurrent edit. */
const LEAST_RELEASE = "1.35";

export interface Session {
  mwn: Mwn;
  settings: WikiSettings;
  /** Such as `en`. */
  language: string;
}

/** Logs in if there is a password. A dry run needs none on a public wiki. */
export async function openSession(settings: WikiSettings, write: boolean): Promise<Session> {
  const { api, user, account, contact, maxlag, password_env } = settings;
  const password = process.env[password_env];
  if (write && !password) throw new Error(`--write needs the password of ${user} in ${password_env}.`);
  Mwn.setLoggingConfig({ stream: process.stderr });
  const mwn = new Mwn({
    apiUrl: api,
    userAgent: encodeHeader(`Doorknock-wiki/${version} (User:${account}${contact ? `; ${contact}` : ""}) mwn`),
    defaultParams: { maxlag, assert: password ? "user" : false },
    silent: true,
    suppressAPIWarnings: true,
    // A wrong address should fail at once.
    maxRetries: 0,
  });
  const { query } = await (async () => {
    if (password) await mwn.login({ username: user, password });
    return mwn.query({ meta: ["siteinfo", "userinfo"], uiprop: "rights", maxlag: false });
  })().catch((cause) => {
    throw new Error(`Can't open the wiki at ${api}: ${describeFailure(cause, settings)}`, { cause });
  });
  if (!query?.general) throw new Error(`${api} does not answer as a MediaWiki's api.php does.`);
  if (write) assertFitToWrite(settings, query.general.generator, query.userinfo.rights);
  mwn.setOptions({ maxRetries: MOST_RETRIES });
  return { mwn, settings, language: query.general.lang };
}

function assertFitToWrite({ account, require_bot_flag }: WikiSettings, generator: string, rights: string[]): void {
  if (generator.localeCompare(`MediaWiki ${LEAST_RELEASE}`, "en", { numeric: true }) < 0) {
    throw new Error(`--write needs MediaWiki ${LEAST_RELEASE} or later, and the wiki runs ${generator}.`);
  }
  if (require_bot_flag && !rights.includes("bot")) {
    throw new Error(
      `${account} can't mark edits as a bot's. Put the account in the bot group and give its bot password the ` +
        "high-volume grant, or set require_bot_flag = false for a trial.",
    );
  }
}

function describeFailure(error: NodeJS.ErrnoException & { info?: string }, settings: WikiSettings): string {
  if (error.code === "mwn_failedlogin") return `the login as ${settings.user} was refused. ${error.info}`;
  if (error.code === "readapidenied") return `reading it needs the password in ${settings.password_env}.`;
  if (error.code === "invalidjson") return "that is not the address of its api.php.";
  return error.message || String(error.code);
}

/** A user name may be in any script, and a header may not. */
function encodeHeader(text: string): string {
  return text.replace(/[^ -~]+/g, encodeURIComponent);
}
