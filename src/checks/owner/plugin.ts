import type { Reason } from "../../rules/verdict/reasons.ts";
import type { Result } from "../../rules/verdict/result.ts";

/**
 * What a feature adds to a running check, inside the check's object. After a restart the hooks run again for whatever
 * was not finished, so each is safe to repeat.
 */
export interface CheckPlugin {
  /** Reads the check's target and adds its links. Only the first plugin that has this hook is asked. */
  readTarget?(): Promise<void>;
  /** Checks some addresses in its own way. No earlier result stands in for those. */
  visitor?: {
    takes(url: string): boolean;
    /** From 0. An address waits until those of earlier turns are through. */
    turnOf(address: string): number;
    visit(address: string, links: string[]): Promise<Map<string, Result>>;
  };
  /** The results of those links that need no request. */
  recall?(urls: string[]): Promise<Map<string, Result>>;
  /** Runs when every link has its verdict, before the check is done. */
  afterVerdicts?(): Promise<void>;
}

/** Thrown by a hook, it fails the check with its message. */
export class CheckFailure extends Error {
  readonly reason: Reason | null;

  constructor(message: string, reason: Reason | null = null) {
    super(message);
    this.reason = reason;
  }
}
