import { LIMITS } from "../limits.ts";
import { detached } from "./decode.ts";
import type { FoundLink, Role } from "./found-link.ts";
import type { Reference } from "./reference.ts";
import { cleanUrl, resolveBase, resolveUrl } from "./resolve.ts";

const PROMINENCE: Record<Role, number> = { content: 2, navigation: 1, asset: 0 };
/** In one document, beyond the first of each link. Every use is still counted. */
const FURTHER_SOURCES = 20_000;

/** Adds the uses in `more` to `link`, which has the same URL. */
export function mergeLink(link: FoundLink, more: Omit<FoundLink, "url">): void {
  if (PROMINENCE[more.role] > PROMINENCE[link.role]) link.role = more.role;
  link.sources.push(...more.sources.slice(0, LIMITS.sourcesPerLink - link.sources.length));
  link.sourceCount += more.sourceCount;
}

/** Gathers a document's references into distinct links, in bounded memory. */
export class LinkCollector {
  /** Whether a link had to be left out. */
  isFull = false;
  /** Kept by spelling, because a `<base>` further down changes what each of them means. */
  private readonly bySpelling = new Map<string, FoundLink>();
  private readonly urls = new Set<string>();
  private urlCharacters = 0;
  private furtherSources = 0;
  private base: string;
  private readonly encoding: string;

  constructor(base: string, encoding: string) {
    this.base = base;
    this.encoding = encoding;
  }

  add({ written, role, source }: Reference): void {
    const clean = cleanUrl(written);
    if (clean === null || this.isFull) return;
    const link = this.bySpelling.get(clean) ?? this.linkFor(detached(clean));
    if (!link) return;
    if (link.sourceCount === 0) {
      // A literal takes the room of one element, where a push would reserve seventeen.
      Object.assign(link, { role, sources: [source], sourceCount: 1 });
      return;
    }
    const isKept = link.sources.length < LIMITS.sourcesPerLink && this.furtherSources++ < FURTHER_SOURCES;
    mergeLink(link, { role, sources: isKept ? [source] : [], sourceCount: 1 });
  }

  setBase(href: string): void {
    this.base = resolveBase(href, this.base);
    this.urls.clear();
    this.urlCharacters = 0;
    for (const [spelling, link] of this.bySpelling) {
      link.url = resolveUrl(spelling, this.base, this.encoding);
      if (!this.admit(link.url)) this.bySpelling.delete(spelling);
    }
  }

  /** To be called once, at the end. */
  links(): FoundLink[] {
    const byUrl = new Map<string, FoundLink>();
    for (const link of this.bySpelling.values()) {
      const first = byUrl.get(link.url);
      if (first) {
        mergeLink(first, link);
        first.sources.sort((a, b) => a.line - b.line);
      } else byUrl.set(link.url, link);
    }
    return [...byUrl.values()];
  }

  private linkFor(spelling: string): FoundLink | null {
    const url = resolveUrl(spelling, this.base, this.encoding);
    // Endless spellings of the same few URLs share entries.
    const key = this.bySpelling.size < LIMITS.links ? spelling : url;
    const known = this.bySpelling.get(key);
    if (known) return known;
    if (!this.admit(url)) return null;
    const link: FoundLink = { url, role: "asset", sources: [], sourceCount: 0 };
    this.bySpelling.set(key, link);
    return link;
  }

  private admit(url: string): boolean {
    // A long base can make a small page's links far larger than any page.
    this.urlCharacters += url.length;
    const fits = this.urlCharacters <= LIMITS.pageBytes && (this.urls.size < LIMITS.links || this.urls.has(url));
    if (fits) this.urls.add(url);
    else this.isFull = true;
    return fits;
  }
}
