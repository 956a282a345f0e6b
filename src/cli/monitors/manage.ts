import type { Doorknock } from "../../client/client.ts";
import type { MonitorsCreateParams } from "../../client/operations.ts";
import { type MonitorView, PROBLEM_LISTS, type Schedule } from "../../contract/monitors.ts";
import { fromTyped } from "../../rules/address/address.ts";
import type { CheckTerms } from "../check/settings.ts";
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

export async function addMonitor(client: Doorknock, page: string | undefined, options: AddOptions): Promise<Reply> {
  const { site, urls, wait, ...settings } = options;
  const subject = await readSubject(page, options);
  const monitor = await client.monitors.create({ ...subject, ...settings });
  return wait
    ? report(client, await client.waitForMonitor(monitor.id))
    : { json: monitor, lines: describeMonitor(monitor) };
}

export async function listMonitors(client: Doorknock): Promise<Reply> {
  const monitors = await client.monitors.list().all();
  return { json: monitors, lines: describeMonitors(monitors) };
}

export async function showMonitor(client: Doorknock, typed: string): Promise<Reply> {
  return report(client, await findMonitor(client, typed));
}

export async function runMonitor(client: Doorknock, typed: string, { wait }: RunOptions): Promise<Reply> {
  const { id } = await findMonitor(client, typed);
  const monitor = await client.monitors.run(id);
  return wait
    ? report(client, await client.waitForMonitor(monitor.id))
    : { json: monitor, lines: describeMonitor(monitor) };
}

export async function dismissLink(client: Doorknock, typed: string, url: string, dismissed: boolean): Promise<Reply> {
  const { id } = await findMonitor(client, typed);
  const link = await client.monitors.dismiss(id, { url, dismissed });
  return { json: link, lines: [`${dismissed ? "Dismissed" : "No longer dismissed"}: ${link.url}`] };
}

export async function removeMonitor(client: Doorknock, typed: string): Promise<Reply> {
  const monitor = await findMonitor(client, typed);
  await client.monitors.delete(monitor.id);
  return { json: monitor, lines: [`Removed ${monitor.name}.`] };
}

/** By its id, its name in any letter case, or the address that it watches. Never a guess among several. */
export async function findMonitor(client: Doorknock, typed: string): Promise<MonitorView> {
  const text = typed.trim().toLowerCase();
  const address = fromTyped(typed);
  const [monitor, ...others] = (await client.monitors.list().all()).filter(
    ({ id, name, target }) => id === text || name.toLowerCase() === text || target === address,
  );
  if (!monitor) throw new Error(`You have no monitor "${typed}". To see yours: doorknock monitors list`);
  if (others.length === 0) return monitor;
  const ids = [monitor, ...others].map(({ id }) => id);
  throw new Error(`"${typed}" fits ${ids.length} monitors. Name one by its id: ${ids.join(", ")}`);
}

async function readSubject(page: string | undefined, { site, urls }: AddOptions): Promise<MonitorsCreateParams> {
  if (page !== undefined && urls === undefined) return site ? { site: page } : { page };
  if (page === undefined && urls !== undefined && !site)
    return { urls: (await readUrlList(urls)).map(({ url }) => url) };
  throw new Error("Give a page, a page with --site, or a list with --urls.");
}

async function report(client: Doorknock, monitor: MonitorView): Promise<Reply> {
  const problems = await client.monitors.links(monitor.id, { list: PROBLEM_LISTS, limit: 500 }).all();
  return { json: { ...monitor, problems }, lines: [...describeMonitor(monitor), ...describeLinks(problems)] };
}
