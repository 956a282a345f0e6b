// Repairs a text on a real wiki without saving it. The service is a stand-in that knows links by their host, since
// the real one needs a week of its time to call a link dead. repairs.test.ts has the real one.
import { repairPage } from "../../../integrations/mediawiki/page-repair.ts";
import { parseSettings } from "../../../integrations/mediawiki/settings.ts";
import { currentRevision } from "../../../integrations/mediawiki/wiki/reading.ts";
import { openSession } from "../../../integrations/mediawiki/wiki/session.ts";
import { TemplateCatalog } from "../../../integrations/mediawiki/wiki/template-catalog.ts";
import { addressesIn } from "../../../integrations/mediawiki/wikitext/addresses.ts";
import type { Wiki } from "./wiki.ts";

/** Dead, with copies. */
export const U = "http://lost.test/chart";
/** Dead, with no copy. */
export const GONE = "http://gone.test/notice";
/** Works, also over https. */
export const UP = "http://up.test/tides";
export const TWIN = "https://up.test/tides";
/** Unreachable for months, with copies. */
export const SILENT = "http://silent.test/log";
/** Dead, and a rewrite pattern gives `NEW`. */
export const OLD = "http://old.test/fares";
export const NEW = "https://new.test/fares";

const CAPTURES = ["20050101000000", "20090601000000", "20120607000000", "20190302101500"];
export const copyOf = (url: string, year = "2019") =>
  `https://web.archive.org/web/${CAPTURES.find((time) => time.startsWith(year))}/${url}`;
export const COPY = copyOf(U);

export const today = (locale: string, options: Intl.DateTimeFormatOptions) =>
  new Date().toLocaleDateString(locale, { ...options, timeZone: "UTC" });
export const TAG = `{{Dead link|date=${today("en", { month: "long", year: "numeric" })}}}`;

const HEALTH = { "lost.test": "dead", "gone.test": "dead", "old.test": "dead", "silent.test": "unreachable" };
const healthOf = (url: string) => HEALTH[new URL(url).host] ?? "alive";

function resultOf({ url, citedAt }: { url: string; citedAt?: string }, suggest: string[]) {
  const verdict = { alive: "ok", dead: "broken", unreachable: "unknown" }[healthOf(url)];
  const capture = CAPTURES.findLast((time) => time <= `${citedAt?.replaceAll("-", "") ?? 9}000000`) ?? CAPTURES[0];
  const offers = {
    https: verdict === "ok" && url.startsWith("http://up.test") && url.replace("http:", "https:"),
    rewritten: url === OLD && NEW,
    archive: verdict !== "ok" && !url.includes("gone.test") && `https://web.archive.org/web/${capture}/${url}`,
  };
  return {
    url,
    verdict,
    finalUrl: url.includes("/to-home") ? new URL("/", url).href : url,
    checkedAt: "2026-12-01T00:00:00Z",
    suggestions: suggest.filter((kind) => offers[kind]).map((kind) => ({ kind, url: offers[kind] })),
    unsuggested: url.includes("gone.test") ? [{ kind: "archive", reason: "no-copy" }] : [],
  };
}

const service: any = {
  healthOf: async (urls: string[]) =>
    urls.map((url) => ({ url, health: healthOf(url), since: "2026-06-01T00:00:00Z" })),
  check: async (urls: any[], suggest: string[]) => new Map(urls.map((link) => [link.url, resultOf(link, suggest)])),
};

export type Sandbox = Awaited<ReturnType<typeof openSandbox>>;

export async function openSandbox(wiki: Wiki, toml = "") {
  const [settings] = parseSettings(`[wikis.w]\napi = "${wiki.api}"\nuser = "LinkBot"\n${toml}`, "wiki.toml");
  const session = await openSession(settings, false, () => {});
  const sources = { session, service, catalog: new TemplateCatalog(session) };
  const revisionOf = async (title: string) => currentRevision(session, (await wiki.admin.read(title)).pageid) as any;
  await wiki.save("Sandbox", "Empty.");
  const sandbox = await revisionOf("Sandbox");
  const repair = (revision) => {
    const links = addressesIn(revision.wikitext).flatMap((url) => URL.parse(url)?.href ?? []);
    return repairPage(sources, revision, links);
  };
  return {
    session,
    repair: (wikitext: string) => repair({ ...sandbox, wikitext }),
    repairSaved: async (title: string) => repair(await revisionOf(title)),
  };
}

/** A text and what it becomes. Without the second, it stays. */
export type Case = [before: string, after?: string];
