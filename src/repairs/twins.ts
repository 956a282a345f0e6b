/** The rules by which an http link's https twin is the same page. */

import { type Obstacle, obstacleFor } from "../contract/repairs.ts";
import { isSecure, withoutFragment } from "../rules/address/address.ts";
import { LIMITS } from "../rules/limits.ts";
import { type Answer, readingOf } from "../rules/verdict/answer.ts";
import type { Finding, Reason } from "../rules/verdict/reasons.ts";
import { verdictOf } from "../rules/verdict/result.ts";
import { judge } from "../rules/verdict/verdict.ts";
import { findWall } from "../rules/verdict/walls.ts";
import { isNearlyIdentical } from "./similarity.ts";

export type Page = Answer<{ bytes: Uint8Array; isWhole: boolean }>;

const HOME_PATH = /^\/(?:(?:index|default)\.\w+)?$/i;
/** A home page that answers like this is plainly not the page that was linked. */
const NO_HOME: readonly Reason[] = ["not-found", "gone", "bad-request", "forbidden", "login", "error-page"];

export function isHomePage(url: string): boolean {
  const { pathname, search } = new URL(url);
  return HOME_PATH.test(pathname) && search === "";
}

/** What rules the twin out before anything is compared. */
export function findTwinObstacle(twin: Page): Obstacle | null {
  if (![...twin.redirects.map((hop) => hop.url), twin.finalUrl].every(isSecure)) return "falls-back";
  const finding = judgePage(twin);
  return verdictOf(finding) === "ok" ? null : obstacleFor(finding, "twin-fails");
}

/** Why there is no whole body to compare, given the `obstacle` to blame the site with and the most that was read. */
export function findBodyObstacle(page: Page, obstacle: Obstacle, mostBytes: number): Obstacle | null {
  const finding = judgePage(page);
  const body = readingOf(page);
  if (verdictOf(finding) !== "ok" || body === null) return obstacleFor(finding, obstacle);
  if (body.isWhole) return null;
  return body.bytes.length >= mostBytes ? "too-large" : obstacle;
}

export function haveSameContent(one: Page, other: Page): boolean {
  const [a, b] = [readingOf(one), readingOf(other)];
  return a !== null && b !== null && isNearlyIdentical(a.bytes, b.bytes);
}

/** Some hosts serve one page for everything, and then it proves nothing that two addresses agree. */
export function findHomeObstacle(twin: Page, home: Page, mostBytes: number): Obstacle | null {
  // The host sends its visitors to the link's own address, so that is its home page.
  if (withoutFragment(home.finalUrl) === (twin.redirects[0]?.url ?? twin.finalUrl)) return null;
  if (NO_HOME.includes(judgePage(home).reason)) return null;
  const obstacle = findBodyObstacle(home, "home-fails", mostBytes);
  // A home page too large to read whole is longer than the twin, so its start is enough to tell them apart.
  if (obstacle !== null && obstacle !== "too-large") return obstacle;
  return haveSameContent(twin, home) ? "same-as-home" : null;
}

/** A wall that answers 200 looks the same over both schemes, whatever stands behind it. */
function judgePage(page: Page): Finding {
  const start = readingOf(page)?.bytes.subarray(0, LIMITS.errorBodyBytes);
  const wall = start && findWall({ status: 200, headers: new Headers(), bodyStart: new TextDecoder().decode(start) });
  return wall ? { reason: "bot-wall" } : judge(page);
}
