import type { MonitorEventView, MonitorPageView, PlaceView, WatchedLinkView } from "../contract/monitors.ts";
import { type Env, objectNamed } from "../platform/env.ts";
import type { NewsItem, NewsQuery } from "./store/events.ts";
import type { LinkQuery } from "./store/link-views.ts";
import type { ListedLink } from "./store/links.ts";
import type { PageQuery } from "./store/page-views.ts";
import type { DocumentEdit } from "./store/pages.ts";
import type { Range, Slice } from "./store/slices.ts";

/** A monitor's object. It alone changes the monitor's links and pages, one change at a time. */
export interface MonitorOwnerObject {
  /** Takes over some of what release 0.1.0 stored, and publishes the monitor once that is done. */
  open(): Promise<void>;
  /** Takes the monitor's next step, whatever that is by now. */
  advance(): Promise<void>;
  /** Begins with these links, or with its source. */
  create(start: { links: ListedLink[]; awaitsProof: boolean }): Promise<void>;
  /** After its settings have changed in D1. */
  applySettings(changed: { schedule: boolean; exclude: boolean }): Promise<void>;
  /** The run follows whatever is under way. */
  requestRun(): Promise<void>;

  /** All of it, unless it needs more than `room`. Returns how many more links it has to watch. */
  editList(edit: { add: ListedLink[]; remove: string[]; room: number }): Promise<number>;
  /** Likewise. A document that is put replaces the links of the one with its id. */
  editDocuments(edit: DocumentEdit & { room: number }): Promise<{ growth: number; documents: MonitorPageView[] }>;
  /** These two return the URLs among `urls` that the monitor watches. */
  dismiss(urls: string[], dismissal: { dismissed: boolean; note?: string | null }): Promise<string[]>;
  recheck(urls: string[]): Promise<string[]>;

  listLinks(query: LinkQuery): Promise<Slice<WatchedLinkView>>;
  findLink(url: string): Promise<WatchedLinkView | null>;
  findDocument(id: string): Promise<MonitorPageView | null>;
  listPlaces(url: string, range: Range): Promise<Slice<PlaceView>>;
  listPages(query: PageQuery): Promise<Slice<MonitorPageView>>;
  listEvents(range: Range): Promise<Slice<MonitorEventView>>;
  listNews(query: NewsQuery): Promise<Slice<NewsItem> & { count: number }>;
}

/** Find the monitor first, which also makes sure that its object has its links. */
export function monitorOwner(env: Env, monitorId: string): MonitorOwnerObject {
  return objectNamed(env.MONITORS, monitorId);
}
