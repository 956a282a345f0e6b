/** The one place where the bot changes a wiki, and everything that must hold before it does. */

import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE_MS } from "../../../src/rules/limits.ts";
import { withoutComments } from "../wikitext/outline.ts";
import { WikiError } from "./client.ts";
import { type Pages, pageInfo, type Revision, textIn, WITH_TEXT } from "./reading.ts";
import type { Session } from "./session.ts";

const MOST_TRIES = 5;
/** The edit was not made, and may be sent again with the token of a fresh login. */
const LAPSED = ["badtoken", "assertuserfailed"];
const CONFLICTS = ["editconflict", "pagedeleted", "missingtitle", "nosuchpageid"];
/** These concern the account or the wiki. Any other refusal concerns one page, such as its protection. */
const FATAL = /block(?:ed)?\b|^permissiondenied|^writeapidenied|^confirmemail|^internal_api_error|^not-json/;

export type Saving = { revisionId: number } | "conflict" | { refusal: string };

interface EditReply {
  edit: { result: string; captcha?: object; nochange?: boolean; newrevid: number };
}

/** Throws if the shut-off page says stop or the account is blocked. */
export async function assertAllowed(session: Session): Promise<void> {
  await clearance(session);
}

export class Editor {
  /** When the wiki last answered an edit, in this run or an earlier one. */
  lastEditAt: number;
  readonly #session: Session;

  constructor(session: Session, lastEditAt: number) {
    this.#session = session;
    this.lastEditAt = lastEditAt;
  }

  /** Each try starts afresh, since the page or the shut-off page may have changed during a wait. */
  async save(base: Revision, text: string, summary: string): Promise<Saving> {
    const { client, settings } = this.#session;
    const gapMs = MINUTE_MS / settings.edits_per_minute;
    for (let tries = 1; ; tries++) {
      await sleep(Math.max(0, Math.min(gapMs, this.lastEditAt + gapMs - Date.now())));
      // MediaWiki would merge some concurrent edits, but such an edit may have added {{nobots}}.
      const [page] = await pageInfo(this.#session, { pageids: [base.pageId] });
      if (page?.lastrevid !== base.id) return "conflict";
      const token = await clearance(this.#session);
      try {
        return await this.#send(base, { text, summary, token });
      } catch (error) {
        if (!(error instanceof WikiError)) throw error;
        if (CONFLICTS.includes(error.code)) return "conflict";
        const isPassing = error.waitMs !== undefined || LAPSED.includes(error.code);
        if (!isPassing && !FATAL.test(error.code)) return { refusal: error.message };
        if (!isPassing || tries === MOST_TRIES) throw new Error(`Stopped: the wiki refuses edits. ${error.message}`);
        if (error.waitMs !== undefined) await client.waitOut(error);
      }
    }
  }

  async #send(base: Revision, fields: { text: string; summary: string; token: string }): Promise<Saving> {
    // With `basetimestamp` as well, MediaWiki would let the account overwrite its own concurrent edit.
    const guards = { baserevid: base.id, starttimestamp: base.readAt, nocreate: true };
    const { edit } = await this.#session.client
      .send<EditReply>({ action: "edit", pageid: base.pageId, bot: true, watchlist: "nochange", ...guards, ...fields })
      .finally(() => {
        this.lastEditAt = Date.now();
      });
    if (edit.result !== "Success") {
      return { refusal: edit.captcha ? "The wiki asks for a CAPTCHA." : JSON.stringify(edit) };
    }
    return edit.nochange ? "conflict" : { revisionId: edit.newrevid };
  }
}

interface Clearance extends Pages {
  userinfo: { name: string; anon?: boolean; blockid?: number; blockedby?: string; blockreason?: string };
  tokens: { csrftoken: string };
}

/** Returns a token to edit with. */
async function clearance({ client, settings }: Session): Promise<string> {
  const reply = await client.query<Clearance>({
    titles: settings.shutoff_page,
    redirects: true,
    ...WITH_TEXT,
    meta: ["userinfo", "tokens"],
    uiprop: "blockinfo",
  });
  const user = reply.userinfo;
  if (user.blockid !== undefined && !user.anon) {
    throw new Error(`Stopped: ${user.name} is blocked by ${user.blockedby}. ${user.blockreason}`);
  }
  const page = reply.pages?.[0];
  if (!page || page.invalid || page.special) throw new Error(`"${settings.shutoff_page}" can't be a shut-off page.`);
  const says = withoutComments(textIn(reply) ?? "").trim();
  if (!/^(?:run)?$/i.test(says)) {
    throw new Error(`Stopped: the shut-off page ${page.title} says "${says.slice(0, 200)}".`);
  }
  return reply.tokens.csrftoken;
}
