/** The one place where the bot changes a wiki, and everything that must hold before it does. */

import { setTimeout as sleep } from "node:timers/promises";
import { Mwn } from "mwn";
import { MINUTE_MS } from "../../src/rules/limits.ts";
import type { Revision } from "./reading.ts";
import type { Session } from "./session.ts";
import { markupOf } from "./wikitext/templates.ts";

const MOST_TRIES = 5;
/** The edit was not made, and may be sent again once the wiki has been asked afresh. */
const PASSING = ["maxlag", "ratelimited", "readonly", "badtoken", "assertuserfailed"];
const CONFLICTS = ["editconflict", "pagedeleted", "missingtitle", "nosuchpageid"];
/** These concern the account or the wiki. Any other refusal concerns one page, such as its protection. */
const FATAL = /block(?:ed)?\b|^permissiondenied|^writeapidenied|^confirmemail|^internal_api_error/;

export type Saving = { revisionId: number } | "conflict" | { refusal: string };

/** Throws if the shut-off page says stop or the account is blocked. */
export async function assertAllowed(session: Session): Promise<void> {
  await clearance(session);
}

export class Editor {
  constructor(
    private readonly session: Session,
    /** When the wiki last answered an edit, in this run or an earlier one. */
    public lastEditAt: number,
  ) {}

  async save(base: Revision, text: string, summary: string): Promise<Saving> {
    const { mwn, settings } = this.session;
    const gapMs = MINUTE_MS / settings.edits_per_minute;
    for (let tries = 1; ; tries++) {
      await sleep(Math.max(0, Math.min(gapMs, this.lastEditAt + gapMs - Date.now())));
      // MediaWiki would merge some concurrent edits, but such an edit may have added {{nobots}}.
      const { query } = await mwn.query({ pageids: base.pageId, prop: "info" });
      if (query?.pages?.[0]?.lastrevid !== base.id) return "conflict";
      try {
        return await this.send(base, { text, summary, token: await clearance(this.session) });
      } catch (error) {
        if (!(error instanceof Mwn.Error)) throw error;
        const code = error.code ?? "";
        if (CONFLICTS.includes(code)) return "conflict";
        if (!FATAL.test(code) && !PASSING.includes(code)) return { refusal: error.message };
        if (FATAL.test(code) || tries === MOST_TRIES)
          throw new Error(`Stopped: the wiki refuses edits. ${error.message}`);
        await sleep(code === "ratelimited" ? MINUTE_MS : mwn.options.retryPause);
      }
    }
  }

  private async send(base: Revision, fields: { text: string; summary: string; token: string }): Promise<Saving> {
    const { mwn } = this.session;
    // With `basetimestamp` as well, MediaWiki would let the account overwrite its own concurrent edit.
    const guards = { baserevid: base.id, starttimestamp: base.readAt, nocreate: true };
    const { edit } = await mwn
      .request(
        { action: "edit", pageid: base.pageId, bot: true, watchlist: "nochange", ...guards, ...fields },
        // mwn must not repeat this by itself: the shut-off page may have changed while it waited.
        { retryNumber: mwn.options.maxRetries },
      )
      .finally(() => {
        this.lastEditAt = Date.now();
      });
    if (edit.result !== "Success")
      return { refusal: edit.captcha ? "The wiki asks for a CAPTCHA." : JSON.stringify(edit) };
    return edit.nochange ? "conflict" : { revisionId: edit.newrevid };
  }
}

/** Returns a token to edit with. */
async function clearance({ mwn, settings }: Session): Promise<string> {
  const { query } = await mwn.query({
    titles: [settings.shutoff_page],
    redirects: true,
    prop: "revisions",
    rvprop: "content",
    rvslots: "main",
    meta: ["userinfo", "tokens"],
    uiprop: "blockinfo",
  });
  const user = query?.userinfo;
  if (user.blockid !== undefined && !user.anon) {
    throw new Error(`Stopped: ${user.name} is blocked by ${user.blockedby}. ${user.blockreason}`);
  }
  const page = query?.pages?.[0];
  if (!page || page.invalid || page.special) throw new Error(`"${settings.shutoff_page}" can't be a shut-off page.`);
  const says = markupOf(page.revisions?.[0]?.slots?.main.content ?? "").trim();
  if (!/^(?:run)?$/i.test(says))
    throw new Error(`Stopped: the shut-off page ${page.title} says "${says.slice(0, 200)}".`);
  return query?.tokens.csrftoken;
}
