/** Asks the service what to do about a page's links. The bot judges no link itself. */

import type { ApiClient, CheckRequest } from "../../src/cli/api-client.ts";
import type { LinkView } from "../../src/contract/checks.ts";
import { groupBy } from "../../src/rules/groups.ts";
import type { Mention } from "./wikitext/mentions.ts";
import type { Advice } from "./wikitext/repair.ts";

const CAPTURE_DATE = /\/web\/(\d{4})(\d\d)(\d\d)/;

/** Holds the mentions for which the service has something to offer. */
export async function adviceFor(
  api: ApiClient,
  mentions: readonly Mention[],
  dead: ReadonlySet<string>,
): Promise<Map<Mention, Advice>> {
  const advice = new Map<Mention, Advice>();
  const ask = async (asked: Mention[], kind: "https" | "archive"): Promise<void> => {
    if (asked.length === 0) return;
    const urls = [...new Map(asked.map(({ url, citedAt }) => [url, { url, citedAt }])).values()];
    const links = await check(api, { urls, suggest: [kind] });
    for (const mention of asked) {
      const offered = adviceIn(links.get(mention.url), kind);
      if (offered) advice.set(mention, offered);
    }
  };
  const insecure = mentions.filter(({ url }) => url.startsWith("http:") && !dead.has(url));
  const lost = mentions.filter(({ url, isArchived }) => dead.has(url) && !isArchived);
  await ask(insecure, "https");
  for (const round of withOneDateALink(lost)) await ask(round, "archive");
  return advice;
}

/** A check takes one date for a link, so a link that is cited with several dates needs as many checks. */
function withOneDateALink(mentions: Mention[]): Mention[][] {
  const rounds: Mention[][] = [];
  for (const ofLink of groupBy(mentions, ({ url }) => url).values()) {
    for (const [round, ofDate] of [...groupBy(ofLink, ({ citedAt }) => citedAt).values()].entries()) {
      rounds[round] ??= [];
      rounds[round].push(...ofDate);
    }
  }
  return rounds;
}

async function check(api: ApiClient, request: CheckRequest): Promise<Map<string, LinkView>> {
  const { id, state, error, cutShort } = await api.waitForCheck(await api.startCheck(request));
  // Going on would count the page as done.
  if (state !== "done" || cutShort)
    throw new Error(`Check ${id} is incomplete: ${error ?? cutShort?.message ?? state}`);
  const links = new Map<string, LinkView>();
  for await (const link of api.links(id)) links.set(link.url, link);
  // A large wiki takes a check for each page, and kept ones would soon fill the account's storage.
  await api.request("DELETE", `/v1/checks/${id}`);
  return links;
}

function adviceIn(link: LinkView | undefined, kind: "https" | "archive"): Advice | undefined {
  const url = link?.suggestions.find((suggestion) => suggestion.kind === kind)?.url;
  if (kind === "https") return url ? { kind, url } : undefined;
  const [, year, month, day] = CAPTURE_DATE.exec(url ?? "") ?? [];
  if (url && day) return { kind, url, capturedAt: new Date(`${year}-${month}-${day}`) };
  // Any other reason means that it is not known whether there is a copy.
  return link?.unsuggested.some(({ reason }) => reason === "no-copy") ? { kind: "dead" } : undefined;
}
