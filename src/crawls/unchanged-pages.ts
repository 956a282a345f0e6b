// A page that has not changed since an earlier crawl costs its site a 304, and keeps its links and anchors.

import { crc32 } from "node:zlib";
import { version } from "../../package.json";
import type { NewLink, PageVersion, Terms } from "../checks/check.ts";
import type { SiteRequest } from "../probe/gate.ts";
import type { PageReading } from "../probe/readers.ts";
import { fromAnchorHashes, hashAnchors } from "../rules/verdict/anchor-hashes.ts";
import type { Reply } from "../rules/verdict/answer.ts";

/** Stands for all that could make the same bytes give other links or another verdict. */
export function rulesOf({ read }: SiteRequest, { depth, exclude }: Terms): number {
  return crc32(JSON.stringify([version, read, depth, exclude]));
}

/** Undefined unless the page was read whole, and its site said how to ask whether it has changed. */
export function versionOf(reply: Reply<PageReading>, rules: number, now: number): PageVersion | undefined {
  const { status, validators, contentType, refresh, reading } = reply;
  if (status !== 200 || !validators || refresh !== null || !reading || reading.cutShort !== null) return undefined;
  const anchors = reading.anchors && hashAnchors(reading.anchors);
  return { validators, rules, readAt: now, contentType, deadSign: reading.deadSign, anchors };
}

/** The reply that a 304 stands for. */
export function asBefore(reply: Reply, links: NewLink[], earlier: PageVersion): Reply<PageReading> {
  const reading: PageReading = {
    links: links.map(({ url, sources = [], sourceCount = 0 }) => {
      const role = sources.some(({ element }) => element === "a") ? "content" : "asset";
      return { url, role, sources, sourceCount };
    }),
    deadSign: earlier.deadSign,
    anchors: earlier.anchors && fromAnchorHashes(earlier.anchors),
    cutShort: null,
  };
  return { ...reply, status: 200, contentType: earlier.contentType, reading };
}
