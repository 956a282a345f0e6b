import { isFreeCheck } from "../free-checks/allowance.ts";
import { chooseLinks } from "../free-checks/choose-links.ts";
import { visitFreePage } from "../free-checks/visit-page.ts";
import type { ErrandContext } from "../jobs.ts";
import type { Env } from "../platform/env.ts";
import type { Errand } from "../probe/gate.ts";
import type { PageReading } from "../probe/readers.ts";
import { visitPage } from "../probe/visit-page.ts";
import { withoutFragment } from "../rules/address/address.ts";
import { isExcluded } from "../rules/address/excludes.ts";
import { type Answer, readingOf } from "../rules/verdict/answer.ts";
import { toResult } from "../rules/verdict/result.ts";
import { dueTime, insertLinks, linkChunks, noteCut } from "./add-links.ts";
import { type Check, findRunningCheck } from "./check.ts";
import { concludeChecks } from "./conclude.ts";
import { sendLinks } from "./link-batches.ts";
import { recordReports, settled } from "./record.ts";
import { failUnreadable } from "./start-page.ts";
import { finishTask, isTaskOpen } from "./tasks.ts";

/** Reads the page of a page check, and sets its links going. */
export async function readCheckedPage(errand: Errand, { env, ask }: ErrandContext): Promise<void> {
  const [check, isOpen] = await Promise.all([findRunningCheck(env.DB, errand.caller.lane), isTaskOpen(env.DB, errand)]);
  if (!check || !isOpen) return;
  const answer = isFreeCheck(check) ? await visitFreePage(env.DB, ask, errand) : await visitPage(ask, errand.url);
  const reading = readingOf(answer);
  if ((await failUnreadable(env, check, answer)) || reading === null) return;

  const { DB: db } = env;
  const { maxLinks } = check.terms;
  const links = maxLinks === undefined ? reading.links : chooseLinks(reading.links, answer.finalUrl, maxLinks);
  const now = Date.now();
  for (const chunk of linkChunks(links)) await db.batch(insertLinks(db, check.id, chunk, now));
  const urls = links.map((link) => link.url);
  const judged = await judgeLinksToItself(env, check, answer, urls);
  await db.batch([
    db
      .prepare("UPDATE checks SET final_url = ?, due_at = ?, left_out = ? WHERE id = ?")
      .bind(
        answer.finalUrl,
        dueTime(env, urls, check.terms.exclude, now),
        reading.links.length - links.length,
        check.id,
      ),
    noteCut(db, check.id, reading.cutShort),
    finishTask(db, errand),
  ]);
  await sendLinks(
    env,
    check.id,
    urls.filter((url) => !judged.has(url)),
  );
  await concludeChecks(env, [check.id]);
}

/** The page has just been read, so links into it need no request. Returns those links. */
async function judgeLinksToItself(
  env: Env,
  check: Check,
  answer: Answer<PageReading>,
  urls: string[],
): Promise<Set<string>> {
  const address = withoutFragment(answer.finalUrl);
  const direct = { ...answer, redirects: [], finalUrl: address };
  const page = { deadSign: null, anchors: readingOf(answer)?.anchors ?? null };
  const own = urls.filter((url) => withoutFragment(url) === address && !isExcluded(url, check.terms.exclude));
  await recordReports(
    env,
    own.map((url) => settled(check.id, url, toResult(url, direct, page, Date.now()))),
  );
  return new Set(own);
}
