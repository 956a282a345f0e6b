/** What a page's earlier revisions say. */

import { DAY_MS } from "../../../src/rules/limits.ts";
import type { Params } from "./client.ts";
import { type Pages, type Revision, textIn, WITH_TEXT } from "./reading.ts";
import type { Session } from "./session.ts";

const MOST_OWN_EDITS = 50;
/** The history is searched in steps of a quarter, back to before the first wiki of this kind. */
const STEP_MS = 91 * DAY_MS;
const EARLIEST = Date.UTC(2001, 0);

export class PageHistory {
  readonly #session: Session;
  readonly #revision: Revision;
  readonly #textAtStep = new Map<number, string>();

  constructor(session: Session, revision: Revision) {
    this.#session = session;
    this.#revision = revision;
  }

  /** The page's text before and after each of the bot's edits, newest first. */
  async *ownEdits(): AsyncGenerator<{ before: string; after: string }> {
    const { client, settings } = this.#session;
    const params = { prop: "revisions", rvprop: "ids", rvuser: settings.account, rvlimit: MOST_OWN_EDITS };
    const { pages } = await client.query<Pages>({ pageids: this.#revision.pageId, ...params });
    for (const { revid, parentid } of pages?.[0]?.revisions ?? []) {
      const [before, after] = [await this.#text({ revids: parentid }), await this.#text({ revids: revid })];
      if (before && after) yield { before, after };
    }
  }

  /** A day within three months after this text came into the page. Undefined if it came in the last three. */
  async dayOfAdding(text: string): Promise<string | undefined> {
    const now = Date.parse(this.#revision.readAt);
    const timeAt = (step: number): string => new Date(now - step * STEP_MS).toISOString();
    let [present, absent] = [0, Math.ceil((now - EARLIEST) / STEP_MS)];
    for (let step = 1; absent - present > 1; step = (present + absent) >> 1) {
      const then = { pageids: this.#revision.pageId, rvstart: timeAt(step), rvlimit: 1 };
      const wikitext = this.#textAtStep.get(step) ?? (await this.#text(then));
      this.#textAtStep.set(step, wikitext);
      if (wikitext.includes(text)) present = step;
      else absent = step;
    }
    return present === 0 ? undefined : timeAt(present).slice(0, 10);
  }

  async #text(params: Params): Promise<string> {
    return textIn(await this.#session.client.query<Pages>({ ...WITH_TEXT, ...params })) ?? "";
  }
}
