import { setTimeout as sleep } from "node:timers/promises";
import { type MonitorView, PROBLEM_LISTS, type Schedule, type WatchedLinkView } from "../../contract/monitors.ts";
import { fromTyped } from "../../rules/address/address.ts";
import { SECOND_MS } from "../../rules/limits.ts";
import type { ApiClient, CheckSubject, CheckTerms } from "../api-client.ts";
import { readUrlList } from "../check/url-list.ts";
import type { Reply } from "../replies.ts";
import { describeLinks, describeMonitor, describeMonitors } from "./describe.ts";

interface RunOptions {
  wait?: true;
}

interface AddOptions extends RunOptions, Omit<CheckTerms, "maxAge"> {
  site?: true;
  urls?: string;
  name?: string;
  schedule?: Schedule;
}

export async function addMonitor(client: ApiClient, page: string | undefined, options: AddOptions): Promise<Reply> {
  const { site, urls, wait, ...settings } = options;
  const subject = await readSubject(page, options);
  const monitor = await client.request<MonitorView>("POST", "/v1/monitors", { ...subject, ...settings });
  return wait ? reportWhenIdle(client, monitor) : { json: monitor, lines: describeMonitor(monitor) };
}

export async function listMonitors(client: ApiClient): Promise<Reply> {
  const monitors = await client.list<MonitorView>("/v1/monitors");
  return { json: monitors, lines: describeMonitors(monitors) };
}

export async function showMonitor(client: ApiClient, typed: string): Promise<Reply> {
  return report(client, await findMonitor(client, typed));
}

export async function runMonitor(client: ApiClient, typed: string, { wait }: RunOptions): Promise<Reply> {
  const { id } = await findMonitor(client, typed);
  const monitor = await client.postRepeatable<MonitorView>(`/v1/monitors/${id}/run`);
  return wait ? reportWhenIdle(client, monitor) : { json: monitor, lines: describeMonitor(monitor) };
}

export async function dismissLink(client: ApiClient, typed: string, url: string, dismissed: boolean): Promise<Reply> {
  const { id } = await findMonitor(client, typed);
  const link = await client.postRepeatable<WatchedLinkView>(`/v1/monitors/${id}/dismissals`, { url, dismissed });
  return { json: link, lines: [`${dismissed ? "Dismissed" : "No longer dismissed"}: ${link.url}`] };
}

export async function removeMonitor(client: ApiClient, typed: string): Promise<Reply> {
  const monitor = await findMonitor(client, typed);
  await client.request("DELETE", `/v1/monitors/${monitor.id}`);
  return { json: monitor, lines: [`Removed ${monitor.name}.`] };
}

/** By its id, its name in any letter case, or the address that it watches. Never a guess among several. */
export async function findMonitor(client: ApiClient, typed: string): Promise<MonitorView> {
  const text = typed.trim().toLowerCase();
  const address = fromTyped(typed);
  const [monitor, ...others] = (await client.list<MonitorView>("/v1/monitors")).filter(
    ({ id, name, target }) => id === text || name.toLowerCase() === text || target === address,
  );
  if (!monitor) throw new Error(`You have no monitor "${typed}". To see yours: doorknock monitors list`);
  if (others.length === 0) return monitor;
  const ids = [monitor, ...others].map(({ id }) => id);
  throw new Error(`"${typed}" fits ${ids.length} monitors. Name one by its id: ${ids.join(", ")}`);
}

async function readSubject(page: string | undefined, { site, urls }: AddOptions): Promise<CheckSubject> {
  if (page !== undefined && urls === undefined) return site ? { site: page } : { page };
  if (page === undefined && urls !== undefined && !site)
    return { urls: (await readUrlList(urls)).map(({ url }) => url) };
  throw new Error("Give a page, a page with --site, or a list with --urls.");
}

async function reportWhenIdle(client: ApiClient, monitor: MonitorView): Promise<Reply> {
  let latest = monitor;
  while (latest.running) {
    await sleep(SECOND_MS);
    latest = await client.request<MonitorView>("GET", `/v1/monitors/${monitor.id}`);
  }
  return report(client, latest);
}

async function report(client: ApiClient, monitor: MonitorView): Promise<Reply> {
  const path = `/v1/monitors/${monitor.id}/links?list=${PROBLEM_LISTS.join(",")}&limit=500`;
  const problems = await client.list<WatchedLinkView>(path);
  return { json: { ...monitor, problems }, lines: [...describeMonitor(monitor), ...describeLinks(problems)] };
}
